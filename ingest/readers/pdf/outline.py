"""Finds the line at which each section of a PDF's outline begins."""

import re
from itertools import groupby

from ingest.canonical import canonical
from ingest.drafts import SECTION_SEPARATOR
from ingest.readers.pdf.lines import PrintedLine
from ingest.readers.pdf.pdfium import Bookmark


def section_starts(outline: list[Bookmark], lines: list[PrintedLine]) -> dict[PrintedLine, str]:
    pages = {sheet: list(group) for sheet, group in groupby(lines, key=lambda line: line.page.sheet)}
    starts = {}
    path: list[str] = []
    for bookmark in outline:
        path = [*path[: bookmark.level], canonical(bookmark.title)]
        if bookmark.sheet is None:
            continue
        top = bookmark.top
        # A destination may name only the page, or point a little below its heading.
        below = [line for line in pages.get(bookmark.sheet, []) if line.y <= top + line.size]
        heading = (line for line in below if _key(line.text) == _key(path[-1]))
        later = (page[0] for sheet, page in pages.items() if sheet > bookmark.sheet)
        if (
            start := next(heading, None)
            or next((line for line in below if line.y <= top + 1), None)
            or next(later, None)
        ):
            starts[start] = SECTION_SEPARATOR.join(path)
    return starts


def _key(heading: str) -> str:
    """Without numbering, which the page often has and the outline lacks."""
    return re.sub(r"^[\W\d]+(?=\w)|\W", "", canonical(heading).casefold())
