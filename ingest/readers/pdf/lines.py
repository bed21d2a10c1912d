"""The lines of a page, with where and how large each is printed."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from pypdf import PageObject, mult

from ingest.drafts import Page


@dataclass(frozen=True, slots=True, eq=False)
class PrintedLine:
    """`x` and `y` are in points from the bottom left corner."""

    text: str
    page: Page
    x: float
    y: float
    size: float


def printed_lines(sheet: PageObject, page: Page) -> list[PrintedLine]:
    """In drawing order, which is the reading order even where there are columns."""
    rows: list[list[PrintedLine]] = [[]]

    def collect(text: str, transform: list[float], text_matrix: list[float], _font: Any, size: float) -> None:
        _, _, c, d, x, y = mult(text_matrix, transform)
        for index, piece in enumerate(text.split("\n")):
            if index:
                rows.append([])
            rows[-1].append(PrintedLine(piece, page, x, y, round(size * math.hypot(c, d), 1)))

    # With the default width, some producers' files lose the spaces between words.
    sheet.extract_text(space_width=200, visitor_text=collect)
    return [_merge(row) for row in rows if any(piece.text.strip() for piece in row)]


def usual_size(lines: list[PrintedLine]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text.strip())
    return sizes.most_common(1)[0][0]


def _merge(row: list[PrintedLine]) -> PrintedLine:
    size = usual_size(row)
    inked = [piece for piece in row if piece.text.strip()]
    baseline = next(piece.y for piece in inked if piece.size == size)
    return PrintedLine("".join(piece.text for piece in row).strip(), row[0].page, inked[0].x, baseline, size)
