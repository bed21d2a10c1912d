"""All that Atlas asks of PDFium: a page's characters, where they stand, and its image."""

import math
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from ctypes import c_double, c_ushort, create_string_buffer
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, repeat
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as raw
from numpy.typing import NDArray
from PIL.Image import Image

from ingest.readers.pdf.glyphs import Glyphs, distances, mended

# Left, top, right and bottom, as shares of the page's image.
Box = tuple[float, float, float, float]

# PDFium must not be entered from two threads at once, even for different files.
_LOCK = threading.RLock()
_BLANKS = [ord(blank) for blank in " \t\r\n\xa0\u3000"]
_LINE_END_HYPHENS = [2, 0xFFFE]
_OTHER_TYPE, _WORD_SPACE = 0.1, 0.6  # In heights of a box.
_SAMPLED = 9
_LONGEST_FONT_NAME = 256
_MOST_PIXELS = 40_000_000
_GRID = 1 << 20
_TOP_IN_VIEW = {raw.PDFDEST_VIEW_XYZ: 1, raw.PDFDEST_VIEW_FITH: 0, raw.PDFDEST_VIEW_FITBH: 0, raw.PDFDEST_VIEW_FITR: 3}


@dataclass(frozen=True, slots=True)
class Run:
    """Text in one size on one baseline, with no wide gap. `is_turned` if it lies across the page's other text."""

    text: str
    left: float
    right: float
    y: float
    size: float
    spaced: bool
    on_new_line: bool
    is_turned: bool


@dataclass(frozen=True, slots=True)
class Bookmark:
    """`level` counts from 0. `top` is the height on the sheet that it leads to."""

    title: str
    level: int
    sheet: int | None
    top: float


class Pdfium:
    """An open file, to be closed. Sheets count from 1.

    `meaning` is asked for the characters that PDFium cannot name, with the sheet, the font and the code.
    """

    def __init__(self, data: bytes, password: str | None, meaning: Callable[[int, str, int], str | None]) -> None:
        self._meaning = meaning
        with _LOCK:
            self._document = pypdfium2.PdfDocument(data, password)
            self.sheets = len(self._document)

    def close(self) -> None:
        with _LOCK:
            self._document.close()

    def outline(self) -> list[Bookmark]:
        with _LOCK:
            return [_bookmark(item) for item in self._document.get_toc()]

    def runs(self, sheet: int) -> list[Run]:
        """In drawing order, and turned so that most of the text is upright."""
        with self._page(sheet) as page, closing(page.get_textpage()) as text:
            glyphs, turns = _glyphs(page, text, partial(self._meaning, sheet))
            return list(_runs(glyphs, text, turns)) if len(glyphs) else []

    def characters(self, sheet: int) -> list[tuple[str, Box]]:
        with self._page(sheet) as page, closing(page.get_textpage()) as text:
            glyphs, turns = _glyphs(page, text, partial(self._meaning, sheet))
            to_image = pypdfium2.PdfPosConv(page, (0, 0, _GRID, _GRID, 0)).to_bitmap
            corners = [(to_image(*box[:2]), to_image(*box[2:])) for box in _turned(glyphs.boxes, -turns).tolist()]
        boxes = np.sort(np.reshape(corners, (-1, 2, 2)), axis=1).reshape(-1, 4) / _GRID
        return list(zip(glyphs.texts, map(tuple, boxes.tolist()), strict=True))

    def is_blank(self, sheet: int) -> bool:
        with self._page(sheet) as page:
            return all(drawn.type == raw.FPDF_PAGEOBJ_TEXT for drawn in page.get_objects())

    def pictured_share(self, sheet: int) -> float:
        """How much of the page its pictures cover."""
        with self._page(sheet) as page:
            area = 0.0
            for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
                while picture.container:
                    picture = picture.container
                left, bottom, right, top = picture.get_bounds()
                area += (right - left) * (top - bottom)
            return float(area / math.prod(page.get_size()))

    def image(self, sheet: int, dpi: float, *, grey: bool = False) -> tuple[Image, float]:
        """With its real resolution, which is lower for a page as large as a map."""
        with self._page(sheet) as page:
            scale = min(dpi / 72, math.sqrt(_MOST_PIXELS / math.prod(page.get_size())))
            with closing(page.render(scale, grayscale=grey)) as bitmap:
                return bitmap.to_pil().convert("L" if grey else "RGB"), scale * 72

    @contextmanager
    def _page(self, sheet: int) -> Iterator[Any]:
        with _LOCK, closing(self._document[sheet - 1]) as page:
            yield page


def _bookmark(item: Any) -> Bookmark:
    target = item.get_dest()
    if target is None or (index := target.get_index()) is None:
        return Bookmark(item.get_title(), item.level, None, math.inf)
    view, numbers = target.get_view()
    # A height that is left open comes as 0.
    top = numbers[_TOP_IN_VIEW[view]] if _TOP_IN_VIEW.get(view, math.inf) < len(numbers) else 0
    return Bookmark(item.get_title(), item.level, index + 1, top or math.inf)


def _glyphs(page: Any, text: Any, meaning: Callable[[str, int], str | None]) -> tuple[Glyphs, int]:
    """With the quarter turns by which their boxes were set upright."""
    handle, codes = text.raw, _codes(text)
    blank = np.isin(codes, _BLANKS)
    for number in np.flatnonzero(blank & (codes < ord(" "))).tolist():
        blank[number] = not raw.FPDFText_HasUnicodeMapError(handle, number)
    index = np.flatnonzero(~blank)
    rectangles = (raw.FS_RECTF * len(index))()
    deque(map(raw.FPDFText_GetLooseCharBox, repeat(handle), index.tolist(), rectangles), maxlen=0)
    boxes = np.frombuffer(rectangles, np.float32).reshape(-1, 4)[:, [0, 3, 2, 1]].astype(np.float64)
    for number in np.flatnonzero(np.isin(codes, _LINE_END_HYPHENS)).tolist():
        codes[number] = ord("-") if raw.FPDFText_IsHyphen(handle, number) else raw.FPDFText_GetUnicode(handle, number)
    spaces, breaks = (
        np.diff(np.cumsum(found)[index], prepend=0) > 0
        for found in (blank & (codes > ord("\r")), blank & (codes == ord("\n")))
    )
    sampled = Counter(_type(handle, number)[1] for number in index[:: len(index) // _SAMPLED + 1].tolist())
    turns = max(sampled, key=sampled.__getitem__, default=0)
    upright = _turned(boxes, turns)
    texts = _texts(handle, index, codes[index], upright[:, 3] - upright[:, 1], meaning)
    glyphs = Glyphs(texts, codes[index], upright, index, spaces, breaks)
    left, bottom, right, top = page.get_bbox()
    # Converters of pictures put a label off the sheet, where no reader sees it.
    if not ((boxes[:, 2] >= left) & (boxes[:, 0] <= right) & (boxes[:, 3] >= bottom) & (boxes[:, 1] <= top)).any():
        return glyphs.without(np.ones(len(glyphs), dtype=bool)), 0
    return mended(glyphs), turns


def _codes(text: Any) -> NDArray[np.int64]:
    count = text.count_chars()
    units = (c_ushort * (2 * count + 1))()
    if raw.FPDFText_GetText(text.raw, 0, count, units) == count + 1:
        return np.frombuffer(units, np.uint16)[:count].astype(np.int64)
    # The text as a whole lacks some control characters, and then is out of step with the boxes.
    return np.fromiter(map(raw.FPDFText_GetUnicode, repeat(text.raw), range(count)), np.int64, count).clip(0, 0x10FFFF)


def _texts(
    handle: Any,
    index: NDArray[np.intp],
    codes: NDArray[np.int64],
    heights: NDArray[np.float64],
    meaning: Callable[[str, int], str | None],
) -> NDArray[np.object_]:
    """For a character that it cannot name, PDFium gives its number in the font. A box's height tells fonts apart."""
    _, firsts, kinds = np.unique(codes + 1j * heights.round(2), return_index=True, return_inverse=True)
    texts = []
    for number, code in zip(index[firsts].tolist(), codes[firsts].tolist(), strict=True):
        text = chr(code)
        if raw.FPDFText_HasUnicodeMapError(handle, number):
            font = create_string_buffer(_LONGEST_FONT_NAME)
            raw.FPDFText_GetFontInfo(handle, number, font, len(font), None)
            text = meaning(font.value.decode("latin-1"), code) or text
        texts.append(text if text >= " " else "\0")
    return np.array(texts, dtype=object)[kinds]


def _turned(boxes: NDArray[np.float64], turns: int) -> NDArray[np.float64]:
    for _ in range(turns % 4):
        boxes = boxes[:, [1, 2, 3, 0]] * (1, -1, 1, -1)
    return boxes


def _type(handle: Any, number: int) -> tuple[float, int]:
    """A character's size on the page, and its direction in quarter turns."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, number, matrix)
    size = raw.FPDFText_GetFontSize(handle, number)
    turns = round(math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)) % 4
    return abs(size) * math.hypot(matrix.c, matrix.d), turns


def _runs(glyphs: Glyphs, text: Any, turns: int) -> Iterator[Run]:
    """Size and baseline are asked once a run, since asking for each character would take most of the time."""
    left, bottom, right, top = glyphs.boxes.T
    heights = top - bottom
    moved = np.append(0, abs(np.diff(top)) + abs(np.diff(bottom)))
    cuts = (moved > _OTHER_TYPE * heights) | (distances(glyphs.boxes) > _WORD_SPACE * heights) | glyphs.on_new_line
    cuts[1:] |= left[1:] < left[:-1] - _OTHER_TYPE * heights[1:]
    starts = [0, *(np.flatnonzero(cuts[1:]) + 1).tolist()]
    lefts, rights = np.minimum.reduceat(left, starts).tolist(), np.maximum.reduceat(right, starts).tolist()
    texts = np.where(glyphs.spaced, " " + glyphs.texts, glyphs.texts).tolist()
    usual_height = float(np.median(heights))
    x, y = c_double(), c_double()
    for run, (start, end) in enumerate(pairwise([*starts, len(glyphs)])):
        number = int(glyphs.index[start])
        raw.FPDFText_GetCharOrigin(text.raw, number, x, y)
        size, own_turns = _type(text.raw, number)
        yield Run(
            "".join(texts[start:end]).lstrip(" "),
            lefts[run],
            rights[run],
            (y.value, -x.value, -y.value, x.value)[turns],
            # A bitmap font may state a size that has nothing to do with its letters'.
            round(size if size > usual_height / 10 else usual_height, 1),
            bool(glyphs.spaced[start]),
            bool(glyphs.on_new_line[start]),
            own_turns != turns,
        )
