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

Element: TypeAlias = Any  # lxml ships no types.

# In HTML these names have always meant Windows' superset, with its curly quotes.
_WESTERN = re.compile(r"iso.?8859.1|latin.?1|(us-)?ascii")
_DECLARATIONS = re.compile(r"<!DOCTYPE[^\[<>]*\[(?:[^\]]|\](?!\s*>))*+(?:\]\s*>)?", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
# Browsers read on past these; libxml2 would leave the rest outside the page.
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


def parse_xml(file: SourceFile) -> Element:
    _count_tags(file)
    try:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        root = etree.fromstring(file.data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise IngestError(f"{file.path} is corrupt ({error.msg}). Get a fresh copy of the file.") from error
    declared = root.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise IngestError(f"{file.path} defines XML entities, which Atlas does not expand. Save it without them.")
    return root


def decode_html(file: SourceFile) -> str:
    """By the byte-order mark, or else the encoding that the user or the page names, or else as UTF-8."""
    _count_tags(file)
    _, marked = EncodingDetector.strip_byte_order_mark(file.data)
    encoding = marked or file.encoding or EncodingDetector.find_declared_encoding(file.data, is_html=True)
    return replace(file, encoding="cp1252" if _WESTERN.fullmatch(encoding or "") else encoding).text()


def parse_html(text: str, file: SourceFile) -> Element:
    """XHTML too, since much that is so named is not well formed."""
    text = _DECLARATIONS.sub("", text)
    text = _PAGE_END.sub("", _CDATA.sub(lambda match: escape(match[1]), text))
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    if parser.error_log.filter_from_fatals():
        raise IngestError(f"{file.path} has tags nested too deeply to read. Open it in a browser and save its text.")
    return etree.Element("html") if root is None else root


def entity_warnings(text: str, file: SourceFile) -> list[str]:
    if "<!ENTITY" not in text:
        return []
    return [f"{file.path} defines XML entities. They are not expanded, so any that it uses appear as &name;."]


def _count_tags(file: SourceFile) -> None:
    limits.MARKUP_TAGS.check(file.path, file.data.count(b"<"))
