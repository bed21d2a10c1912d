"""Opens a PDF, and says what is wrong with the file or with its pages."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from pypdf import PdfReader

from ingest import limits
from ingest.drafts import Draft, Page, SourceFile, locked
from ingest.errors import IngestError
from ingest.readers.pdf.columns import in_reading_order
from ingest.readers.pdf.footnotes import split_footnotes
from ingest.readers.pdf.furniture import find_furniture
from ingest.readers.pdf.gaps import Fonts
from ingest.readers.pdf.lines import PrintedLine, printed_lines
from ingest.readers.pdf.outline import section_starts
from ingest.readers.pdf.page_numbers import printed_labels
from ingest.readers.pdf.paragraphs import paragraphs
from ingest.wording import Localized, say

_UNMAPPED = re.compile("[\0\ue000-\uf8ff\ufffd]")
_IMPLAUSIBLE_WORD_LENGTH = 15

# What pypdf repairs by itself it also logs, at a length that would bury Atlas's own warnings.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read_pdf(file: SourceFile) -> list[Draft]:
    try:
        reader = _opened(file)
        fonts = Fonts()
        pages = {
            page: printed_lines(sheet, page, fonts)
            for page, sheet in zip(_pages(reader.page_labels), reader.pages, strict=True)
        }
        inked = [lines for lines in pages.values() if lines]
        furniture = find_furniture(inked) if inked else set()
        printed = [] if "/PageLabels" in reader.root_object else printed_labels(furniture, len(pages))
        pages = {
            page: [replace(line, page=page) for line in lines if line not in furniture]
            for page, lines in zip(_pages(printed) or pages, pages.values(), strict=True)
        }
        if not any(pages.values()):
            raise IngestError(say("pdf.scanned", path=file.path))
        lines, notes = split_footnotes([in_reading_order(body) for body in pages.values() if body])
        sections = section_starts(reader, lines)
    except IngestError:
        raise
    except Exception as error:  # A damaged file makes pypdf raise built-in errors as well as its own.
        raise IngestError(say("pdf.corrupt", path=file.path, cause=error)) from error
    return [Draft(file.name, paragraphs(lines, notes, sections), warnings=list(_warnings(file, pages)))]


def _opened(file: SourceFile) -> PdfReader:
    reader = PdfReader(io.BytesIO(file.data))
    # A file that only restricts printing or copying opens with no password, whatever other files need.
    if reader.is_encrypted and not (reader.decrypt("") or _opens_with(reader, file.password)):
        raise locked(file)
    limits.PDF_PAGES.check(file.path, len(reader.pages))
    return reader


def _opens_with(reader: PdfReader, password: str | None) -> bool:
    try:
        return bool(password and reader.decrypt(password))
    except ValueError:  # Its text would quote a character that no PDF password may have.
        return False


def _pages(labels: list[str]) -> list[Page]:
    uses = Counter(labels)
    return [
        Page(sheet, label if uses[label] == 1 else f"{label} [sheet {sheet}]".strip())
        for sheet, label in enumerate(labels, 1)
    ]


def _warnings(file: SourceFile, pages: dict[Page, list[PrintedLine]]) -> Iterable[Localized]:
    texts = {page: " ".join(line.text for line in lines) for page, lines in pages.items()}
    faults = {
        say("pdf.no_text"): [page for page, text in texts.items() if not text],
        say("pdf.unmapped"): [page for page, text in texts.items() if _UNMAPPED.search(text)],
        say("pdf.run_together"): [
            page for page, text in texts.items() if len(text) > _IMPLAUSIBLE_WORD_LENGTH * (len(text.split()) + 10)
        ],
    }
    for fault, where in faults.items():
        if where:
            labels = ", ".join(page.label for page in where)
            yield say("pdf.on_page" if len(where) == 1 else "pdf.on_pages", path=file.path, pages=labels, fault=fault)
