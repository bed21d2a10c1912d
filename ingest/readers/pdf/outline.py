"""Finds the line at which each section of a PDF's outline begins."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pypdf import PdfReader

from ingest.canonical import canonical
from ingest.drafts import SECTION_SEPARATOR
from ingest.readers.pdf.lines import PrintedLine


def section_starts(reader: PdfReader, lines: list[PrintedLine]) -> dict[PrintedLine, str]:
    pages = {sheet: list(group) for sheet, group in groupby(lines, key=lambda line: line.page.sheet)}
    starts = {}
    for path, item in _walk(reader.outline, []):
        index = reader.get_destination_page_number(item)
        if index is None:
            continue
        top = item.top if isinstance(item.top, int | float) else float("inf")
        # A destination may name only the page, or point a little below its heading.
        below = [line for line in pages.get(index + 1, []) if line.y <= top + line.size]
        heading = (line for line in below if _key(line.text) == _key(path[-1]))
        later = (page[0] for sheet, page in pages.items() if sheet > index + 1)
        if (
            start := next(heading, None)
            or next((line for line in below if line.y <= top + 1), None)
            or next(later, None)
        ):
            starts[start] = SECTION_SEPARATOR.join(path)
    return starts


def _walk(items: list[Any], parents: list[str]) -> Iterator[tuple[list[str], Any]]:
    path = parents
    for item in items:
        if isinstance(item, list):
            yield from _walk(item, path)
        else:
            path = [*parents, canonical(str(item.title or ""))]
            yield path, item


def _key(heading: str) -> str:
    """Without numbering, which the page often has and the outline lacks."""
    return re.sub(r"^[\W\d]+(?=\w)|\W", "", canonical(heading).casefold())
