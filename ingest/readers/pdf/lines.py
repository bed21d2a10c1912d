"""The lines of a page, with where and how large each is printed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ingest.drafts import Page
from ingest.language import SENTENCE_END
from ingest.readers.numerals import RAISED_NUMBERS, raised
from ingest.readers.pdf.text_layer import Run

# Raised numbers, and the marks of the notes that they turn out to call.
_TRAILING_MARKS = re.compile(r"(?: ?(?:[⁰¹²³⁴-⁹*†‡]|\[\d+\]))+$")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufefc]")
# In font sizes. A space is about 0.3.
_RISE, _OTHER_CELL, _OTHER_LINE, _TALL_CELL = 0.2, 0.5, 0.8, 2
_SPACE, _WIDE, _OVERLAP, _STEP_BACK = 0.15, 0.9, 0.45, 1.5
_CELL_RUNS = 12


@dataclass(frozen=True, slots=True)
class Gap:
    left: float
    right: float

    def overlaps(self, other: "Gap") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass(frozen=True, slots=True, eq=False)
class PrintedLine:
    """`x` and `y` are in points from the bottom left corner. Each of the `gaps` is a tab in `text`."""

    text: str
    page: Page
    x: float
    y: float
    size: float
    gaps: tuple[Gap, ...] = ()

    def on(self, page: Page) -> "PrintedLine":
        return PrintedLine(self.text, page, self.x, self.y, self.size, self.gaps)

    @property
    def is_finished(self) -> bool:
        return bool(SENTENCE_END.search(_TRAILING_MARKS.sub("", self.text[-40:])))


def printed_lines(runs: list[Run], page: Page) -> list[PrintedLine]:
    """In drawing order."""
    rows: list[list[Run]] = []
    for run in runs:
        if rows and _goes_on(rows[-1], run):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [line for row in rows if (line := _merged(row, page)).text]


def usual_size(printed: Iterable[PrintedLine | Run]) -> float:
    sizes: defaultdict[float, int] = defaultdict(int)
    for piece in printed:
        sizes[piece.size] += len(piece.text)
    return max(sizes, key=sizes.__getitem__)


def _goes_on(row: list[Run], run: Run) -> bool:
    last = row[-1]
    if run.is_turned or last.is_turned:
        return run.is_turned and last.is_turned and not run.on_new_line
    if run.y == last.y and run.left >= last.left:
        return True
    size = max(run.size, last.size)
    # An ornamental initial is as tall as several lines, and belongs to the first.
    if len(row) == len(last.text) == 1 and last.size > 2 * run.size:
        return 0 <= run.y - last.y < size and abs(run.left - last.right) < run.size
    # The next cell of a row may have more lines, set evenly above and below the row's own.
    if run.left > last.right and 0 < run.y - row[0].y < _TALL_CELL * size:
        return True
    reach = max(other.y for other in row[-_CELL_RUNS:]) - row[0].y if run.left > row[0].right else 0
    if abs(run.y - last.y) > _OTHER_LINE * size and abs(run.y - row[0].y) > max(_OTHER_LINE * size, reach + 1):
        return False
    if run.y < last.y and run.left < last.right - size and last.text.endswith("-"):
        return False  # Only between lines is a broken word mended.
    # A step back within the line leads to the lower half of a cell or of a fraction.
    is_within = run.left > min(last.right - _STEP_BACK * size, row[0].left + size)
    return is_within or bool(_RIGHT_TO_LEFT.search(row[0].text + last.text + run.text))


def _merged(row: list[Run], page: Page) -> PrintedLine:
    size = usual_size(row)
    baseline = level = next(run.y for run in row if run.size == size)
    text = lifted = ""
    gaps = []
    for before, run in zip([None, *row], row, strict=False):
        rise = (run.y - level) / (size or 1)
        between = _between(before, run, size, rise) if before else ""
        if before and between == "\t":
            gaps.append(Gap(before.right, run.left))
        is_raised = rise > _RISE and not run.is_turned and (run.size < size or (rise <= _OTHER_CELL and not between))
        if lifted and (between or not is_raised):
            text, lifted = _with_raised(text, lifted), ""
        text += between
        if is_raised:
            lifted += run.text
        else:
            text += run.text
            level = run.y if run.size == size else level
    text = _with_raised(text, lifted)
    # PDFium gives a character beyond the first 65,536 in two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return PrintedLine(text.strip(), page, min(run.left for run in row), baseline, size, tuple(gaps))


def _between(before: Run, run: Run, size: float, rise: float) -> str:
    if run.is_turned:
        return " " * run.spaced
    if run.left - before.right > _WIDE * size:
        return "\t"
    blank = max(run.left - before.right, before.left - run.right)
    # Neighbouring cells of a table may overlap, or touch at different heights.
    is_other_cell = (run.size == before.size and blank < -_OVERLAP * size) or (
        run.size == size and abs(rise) > _OTHER_CELL
    )
    return " " * (run.spaced or blank > _SPACE * size or is_other_cell)


def _with_raised(text: str, above: str) -> str:
    return text + (raised(above, is_mid_line=bool(text)) if RAISED_NUMBERS.fullmatch(above) else above)
