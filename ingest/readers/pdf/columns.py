"""Restores the reading order of columns that were drawn across the page, a row at a time."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from ingest.readers.pdf.lines import PrintedLine

_FEWEST_ROWS = 4
_FEWEST_WORDS = 4
_RUNS_ON = 2.5  # In font sizes.


def in_reading_order(page: list[PrintedLine]) -> list[PrintedLine]:
    """Most producers draw one column after the other, and their pages come back as they are."""
    starts = Counter(round(gap.right) for line in page for gap in line.gaps)
    gutter, rows = starts.most_common(1)[0] if starts else (0, 0)
    if rows < _FEWEST_ROWS:
        return page
    halves = [_halves(line, gutter) for line in page]
    shared = [index for index, (left, right) in enumerate(halves) if left and right]
    first, last = shared[0], shared[-1] + 1
    # One column may run on below the other.
    while last < len(page) and 0 < page[last - 1].y - page[last].y < _RUNS_ON * page[last].size:
        last += 1
    left = [half for half, _ in halves[first:last] if half]
    right = [half for _, half in halves[first:last] if half]
    if not (_is_prose(left) and _is_prose(right)):
        return page
    return [*page[:first], *left, *in_reading_order(right), *page[last:]]


def _halves(line: PrintedLine, gutter: float) -> tuple[PrintedLine | None, PrintedLine | None]:
    if line.x >= gutter - 1:
        return None, line
    cells = line.text.split("\t")
    for count, gap in enumerate(line.gaps, 1):
        if gap.right >= gutter - 1:
            left = replace(line, text="\t".join(cells[:count]).strip(), gaps=line.gaps[: count - 1])
            return left, replace(line, text="\t".join(cells[count:]).strip(), x=gap.right, gaps=line.gaps[count:])
    return line, None


def _is_prose(column: list[PrintedLine]) -> bool:
    """Unlike a table's cells, its lines are long and its sentences run from one to the next."""
    running = sum(
        len(above.text.split("\t")[0].split()) >= _FEWEST_WORDS and not above.is_finished and line.text[0].islower()
        for above, line in pairwise(column)
    )
    return running >= 0.4 * len(column)
