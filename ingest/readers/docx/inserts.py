"""Whole files that a DOCX holds inside it (altChunk), which Word merges into the text when it opens it."""

import email
import email.policy
import posixpath
from collections.abc import Callable
from dataclasses import replace
from uuid import uuid4

from lxml import etree

from ingest.drafts import SECTION_SEPARATOR, Block, Draft, SourceFile
from ingest.errors import IngestError
from ingest.markup import Element
from ingest.messages import Localized, say
from ingest.readers.html import read_html
from ingest.readers.rtf import read_rtf
from ingest.readers.text import read_text
from ingest.zips import Zip

_Reader = Callable[[SourceFile], list[Draft]]


class Inserts:
    """Reads them, and leaves in the place of each a paragraph that `put_into` knows again."""

    def __init__(self, package: Zip, file: SourceFile, xml: dict[str, Element], read_docx: _Reader) -> None:
        self.warnings: list[Localized] = []
        self._blocks: dict[str, list[Block]] = {}
        readers = {".docx": read_docx, ".rtf": read_rtf, ".txt": read_text, ".mht": _read_mail, ".mhtml": _read_mail}
        readers |= dict.fromkeys([".htm", ".html", ".xhtml", ".xht"], read_html)
        for member, root in xml.items():
            for insert in root.findall(".//{*}altChunk"):
                name = _target(xml, member, insert)
                try:
                    (draft,) = readers[posixpath.splitext(name)[1].lower()](replace(package.named(name), encoding=None))
                except (KeyError, IngestError):
                    self.warnings.append(say("docx.part_left_out", path=file.path, name=name or "?"))
                    continue
                self.warnings += draft.warnings
                self._blocks[key := uuid4().hex] = draft.blocks
                w = f"{{{etree.QName(insert).namespace}}}"
                insert.clear()
                insert.tag = f"{w}p"
                etree.SubElement(etree.SubElement(insert, f"{w}r"), f"{w}t").text = key

    def put_into(self, blocks: list[Block]) -> list[Block]:
        merged = []
        for block in blocks:
            keys = [key for key in self._blocks if any(key in line.text for line in block.lines)]
            lines = block.lines
            for key in keys:  # In a table's cell it shares its line.
                lines = [replace(line, text=line.text.replace(key, "")) for line in lines]
            merged.append(replace(block, lines=lines))
            for inner in (inner for key in keys for inner in self._blocks[key]):
                merged.append(
                    replace(inner, section=SECTION_SEPARATOR.join(filter(None, (block.section, inner.section))))
                )
        return merged


def _target(xml: dict[str, Element], member: str, insert: Element) -> str:
    folder, name = posixpath.split(member)
    wanted = next((value for key, value in insert.items() if key.endswith("}id")), None)
    targets = (
        link.get("Target", "") for link in xml.get(f"{folder}/_rels/{name}.rels", ()) if link.get("Id") == wanted
    )
    return next((posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets), "")


def _read_mail(file: SourceFile) -> list[Draft]:
    """A web page saved with its pictures in one file, in the form of an e-mail."""
    page = email.message_from_bytes(file.data, policy=email.policy.default).get_body(("html",))
    data = page.get_payload(decode=True) if page else None
    if not (page and isinstance(data, bytes)):
        raise KeyError(file.name)
    return read_html(replace(file, data=data, encoding=page.get_content_charset()))
