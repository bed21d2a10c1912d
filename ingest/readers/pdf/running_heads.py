"""Running headers, footers and page numbers, which would otherwise land inside sentences."""

import re
from collections import Counter
from itertools import pairwise

from ingest.language import SENTENCE_END
from ingest.readers.pdf.footnotes import called_notes, text_size
from ingest.readers.pdf.lines import PrintedLine

_NUMBER = re.compile(r"\d+|\b(?:[ivxl]+|[IVXL]+)\b")
_BARE_NUMBER = re.compile(r"\W*#\W*")
_EDGE_ROWS = 2
_SET_APART = 1.8  # In font sizes; the lines of a paragraph are about 1.2 apart.
_HEADING_SIZE = 1.15


def find_running_heads(pages: list[list[PrintedLine]], labels: list[str]) -> set[PrintedLine]:
    """`pages` holds only the pages that have text. `labels` are those that the file declares, one a sheet."""
    body_size = text_size(pages)
    notes = {line for page in pages for line in called_notes(page, body_size) if line.y < max(one.y for one in page)}
    edges = {line: apart for page in pages for line, apart in _edge_lines(page) if line not in notes}
    spots = {line: _spot(line, page) for page in pages for line in page if line in edges}
    same_text = Counter((line.text, spots[line]) for line in edges)
    shapes = {(_shape(line), spots[line], line.page.sheet) for line in edges}
    most_pages = max(2, len(pages) * 0.4)

    def recurs(line: PrintedLine) -> bool:
        shape = _shape(line)
        # Nearby, since the headings of two lessons have the same shape and place too.
        seen_nearby = any((shape, spots[line], line.page.sheet + step) in shapes for step in (-2, -1, 1, 2))
        if _BARE_NUMBER.fullmatch(shape):
            return labels[line.page.sheet - 1] in _NUMBER.findall(line.text) or seen_nearby
        is_sentence = SENTENCE_END.search(line.text)
        if same_text[line.text, spots[line]] >= most_pages:
            return edges[line] or not is_sentence
        if not edges[line] or is_sentence or line.size > body_size * _HEADING_SIZE:
            return False
        return seen_nearby

    heads = set(filter(recurs, edges))
    # A header that names the section may be unique, but it stands where the other headers do.
    rows = Counter(_row(line) for line in heads)
    heads |= {line for line, apart in edges.items() if apart and rows[_row(line)] >= max(3, most_pages)}
    return heads


def _edge_lines(page: list[PrintedLine]) -> list[tuple[PrintedLine, bool]]:
    """The outermost lines, each with whether a gap sets it apart from the body."""
    rows = sorted({_row(line) for line in page})
    if len(page) == 1:
        return [(page[0], True)] if _BARE_NUMBER.fullmatch(_shape(page[0])) else []
    found = []
    for line in page:
        for inward in (rows, rows[::-1]):
            depth = inward.index(_row(line))
            if depth >= _EDGE_ROWS:
                continue
            outer = inward[depth : _EDGE_ROWS + 1]
            apart = any(abs(a - b) > _SET_APART * line.size for a, b in pairwise(outer))
            if depth == 0 or apart:
                found.append((line, apart))
    return sorted(found, key=lambda pair: pair[1])


def _row(line: PrintedLine) -> int:
    return round(line.y)


def _spot(line: PrintedLine, page: list[PrintedLine]) -> int | str:
    """No two sheets lie alike on a scanner, so there only the edge can be compared."""
    if not line.page.recognised:
        return _row(line)
    return "head" if 2 * sum(other.y > line.y for other in page) < len(page) - 1 else "foot"


def _shape(line: PrintedLine) -> str:
    return _NUMBER.sub("#", " ".join(line.text.split()))
