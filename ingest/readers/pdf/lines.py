"""The lines of a page, with where and how large each is printed."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Any

from pypdf import PageObject, mult

from ingest.drafts import Page
from ingest.language import SENTENCE_END
from ingest.readers.numerals import SUPERSCRIPT
from ingest.readers.pdf.gaps import Fonts, Gap, Pen

# Raised numbers, and the marks of the notes that they turn out to call.
_TRAILING_MARKS = re.compile(r"(?: ?(?:[⁰¹²³⁴-⁹*†‡]|\[\d+\]))+$")
_RAISED, _OTHER_CELL = 0.2, 0.5  # In font sizes.


@dataclass(frozen=True, slots=True, eq=False)
class PrintedLine:
    """`x` and `y` are in points from the bottom left corner. Each of the `gaps` is a tab in `text`."""

    text: str
    page: Page
    x: float
    y: float
    size: float
    gaps: tuple[Gap, ...] = ()

    @property
    def is_finished(self) -> bool:
        return bool(SENTENCE_END.search(_TRAILING_MARKS.sub("", self.text[-40:])))


def printed_lines(sheet: PageObject, page: Page, fonts: Fonts) -> list[PrintedLine]:
    """In drawing order."""
    rows: list[list[PrintedLine]] = [[]]
    pen = Pen(fonts)

    def collect(text: str, transform: list[float], text_matrix: list[float], font: Any, size: float) -> None:
        gaps = pen.gaps(text, font, size)
        if not text:
            return
        _, _, c, d, x, y = mult(text_matrix, transform)
        waiting = iter(gaps.values())
        for index, piece in enumerate(_with_tabs(text, gaps).split("\n")):
            if index:
                rows.append([])
            own = tuple(islice(waiting, piece.count("\t")))
            rows[-1].append(PrintedLine(piece, page, x, y, round(size * math.hypot(c, d), 1), own))

    # With the default width, some producers' files lose the spaces between words.
    sheet.extract_text(space_width=200, visitor_text=collect, visitor_operand_after=pen.follow)
    lines = [_merge(row) for row in rows if any(piece.text.strip() for piece in row)]
    bottom, top = sorted((sheet.mediabox.bottom, sheet.mediabox.top))
    # Converters of pictures put a label off the sheet, where no reader sees it.
    return lines if any(bottom <= line.y <= top for line in lines) else []


def usual_size(lines: list[PrintedLine]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text.strip())
    return sizes.most_common(1)[0][0]


def _with_tabs(text: str, gaps: dict[int, Gap]) -> str:
    text = text.replace("\t", " ")
    if not gaps:
        return text
    inked = [match.start() for match in re.finditer(r"\S", text)]
    cuts = [0, *(inked[count] for count in gaps), len(text)]
    return "\t".join(text[start:end] for start, end in pairwise(cuts))


def _merge(row: list[PrintedLine]) -> PrintedLine:
    size = usual_size(row)
    inked = [piece for piece in row if piece.text.strip()]
    baseline = next(piece.y for piece in inked if piece.size == size)

    text = ""
    level = baseline
    for piece in row:
        rise = (piece.y - level) / (size or 1)
        if piece.size < size and rise > _RAISED and piece.text.strip().isdecimal():
            # At the start of a line it numbers a verse or a note.
            text += f"{piece.text} " if piece is inked[0] else piece.text.translate(SUPERSCRIPT)
        elif piece.size == size and piece.text.strip():
            # Neighbouring cells of a table may touch, but at different heights.
            text += f" {piece.text}" if abs(rise) > _OTHER_CELL else piece.text
            level = piece.y
        else:
            text += piece.text
    gaps = [gap for piece in row for gap in piece.gaps]
    # A tab before the first word only measures the way from the previous line.
    gaps = gaps[text[: len(text) - len(text.lstrip())].count("\t") :]
    return replace(inked[0], text=text.strip(), y=baseline, size=size, gaps=tuple(gaps))
