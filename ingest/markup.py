"""Parses HTML and XML within the limits, with no entity expanded and nothing fetched."""

import re
from dataclasses import replace
from html import escape
from typing import Any, TypeAlias

from bs4.dammit import EncodingDetector
from lxml import etree

from ingest import limits
from ingest.drafts import SourceFile
from ingest.errors import IngestError
from ingest.messages import Localized, say

Element: TypeAlias = Any  # lxml ships no types.

_DECLARATIONS = re.compile(r"<!DOCTYPE[^\[<>]*\[(?:[^\]]|\](?!\s*>))*+(?:\]\s*>)?", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
# Browsers read on past these; libxml2 would leave the rest outside the page.
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_HIDING_TAG = re.compile(r"<(/?)(script|style|title|textarea|noscript|template|iframe)(?=[\s>])[^<>]*>", re.IGNORECASE)


def parse_xml(file: SourceFile) -> Element:
    _count_tags(file)
    try:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        root = etree.fromstring(file.data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise IngestError(say("markup.corrupt", path=file.path, cause=error.msg)) from error
    declared = root.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise IngestError(say("markup.entities", path=file.path))
    return root


def decode_html(file: SourceFile) -> str:
    """By the byte-order mark, or else the encoding that the user or the page names, or else as UTF-8."""
    _count_tags(file)
    declared = EncodingDetector.find_declared_encoding(file.data, is_html=True)
    return replace(file, encoding=file.encoding or declared).text()


def parse_html(text: str, file: SourceFile) -> Element:
    """XHTML too, since much that is so named is not well formed."""
    text = _DECLARATIONS.sub("", _with_open_comment_shown(text))
    text = _PAGE_END.sub("", _CDATA.sub(lambda match: escape(match[1]), text))
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    if parser.error_log.filter_from_fatals():
        raise IngestError(say("markup.nested", path=file.path))
    return etree.Element("html") if root is None else root


def roles(element: Element) -> set[str]:
    """ARIA's and EPUB's, which mostly share their names."""
    stated = f"{element.get('role', '')} {element.get('epub:type', '')}"
    return {role.removeprefix("doc-") for role in stated.split()}


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _with_open_comment_shown(text: str) -> str:
    """A comment that is never closed would hide all that follows it."""
    closed, end, rest = text.rpartition("-->")
    return closed + end + rest.replace("<!--", "&lt;!--")


def html_warnings(text: str, file: SourceFile) -> list[Localized]:
    warnings = [say("markup.entities_kept", path=file.path)] if "<!ENTITY" in text else []
    is_open = {found[2].lower(): not found[1] for found in _HIDING_TAG.finditer(text) if not found[0].endswith("/>")}
    return warnings + [say("markup.unclosed", path=file.path, tag=tag) for tag in is_open if is_open[tag]]


def _count_tags(file: SourceFile) -> None:
    limits.MARKUP_TAGS.check(file.path, file.data.count(b"<"))
