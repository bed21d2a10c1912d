"""Measures the wide gaps inside a line, for which pypdf gives one space like any other."""

import math
from dataclasses import dataclass, field
from typing import Any

from pypdf import mult
from pypdf.generic._font import Font

_WIDE = 0.9  # In font sizes; a space is about 0.3.


@dataclass(frozen=True, slots=True)
class Gap:
    left: float
    right: float

    def overlaps(self, other: "Gap") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass(frozen=True, slots=True)
class _Shown:
    strings_and_kerns: list[Any]
    matrix: list[float]
    spacing: dict[str, float]


class Fonts:
    """A file's fonts, each decoded once."""

    def __init__(self) -> None:
        self._decoded: dict[int, tuple[Any, Font]] = {}

    def of(self, resource: Any) -> Font:
        if id(resource) not in self._decoded:
            # The resource is kept so that its id stays its own.
            self._decoded[id(resource)] = resource, Font.from_font_resource(resource)
        return self._decoded[id(resource)][1]


@dataclass(slots=True)
class Pen:
    """Follows a page's operators. pypdf reports their text later, several at once, and with their font."""

    fonts: Fonts
    x: float = 0.0
    _inked_to: float = math.inf
    _matrix: list[float] = field(default_factory=list)
    _shown: list[_Shown] = field(default_factory=list)
    _spacing: dict[str, float] = field(default_factory=dict)
    _saved: list[dict[str, float]] = field(default_factory=list)

    def follow(self, operator: bytes, operands: list[Any], transform: list[float], text_matrix: list[float]) -> None:
        if operator in {b"Tj", b"TJ", b"'", b'"'} and operands:
            shown = operands[-1] if isinstance(operands[-1], list) else operands[-1:]
            self._shown.append(_Shown(shown, mult(text_matrix, transform), self._spacing))
        elif operator in {b"Tc", b"Tw", b"Tz"} and operands and isinstance(operands[0], int | float):
            name = {b"Tc": "character_spacing", b"Tw": "word_spacing", b"Tz": "horizontal_scaling"}[operator]
            self._spacing = {**self._spacing, name: operands[0] / (100 if operator == b"Tz" else 1)}
        elif operator == b"q":
            self._saved.append(self._spacing)
        elif operator == b"Q" and self._saved:
            self._spacing = self._saved.pop()

    def gaps(self, text: str, font_resource: Any, size: float) -> dict[int, Gap]:
        """The gaps in the text just reported, by the number of inked characters before each."""
        found = {}
        inked = 0
        shown, self._shown = self._shown, []
        for operation in shown if font_resource else []:
            for letters, gap in self._draw(operation, self.fonts.of(font_resource), size):
                if gap:
                    found[inked] = gap
                inked += letters
        # Text that pypdf reorders, as from right to left, cannot be matched with its operators.
        return found if inked == len("".join(text.split())) else {}

    def _draw(self, shown: _Shown, font: Font, size: float) -> list[tuple[int, Gap | None]]:
        """For each run of ink: its number of characters, and the gap before it if that is wide."""
        if shown.matrix != self._matrix:
            self._matrix, self.x = shown.matrix, shown.matrix[4]
        scale = shown.matrix[0] / 1000
        runs = []
        for item in shown.strings_and_kerns:
            if isinstance(item, int | float):
                self.x -= item * size * scale * shown.spacing.get("horizontal_scaling", 1)
            elif isinstance(item, bytes):
                codes = font.decode(item)
                letters = len("".join("".join(font.get_unicode_characters(codes)).split()))
                start = self.x
                self.x += font.get_advance(codes, font_size=size, **shown.spacing) * scale
                if letters:
                    is_wide = scale > 0 and start - self._inked_to > _WIDE * size * shown.matrix[0]
                    runs.append((letters, Gap(self._inked_to, start) if is_wide else None))
                    self._inked_to = self.x
        return runs
