"""The meaning of characters that a font only names, as TeX's do. pypdf knows many more such names than PDFium."""

from collections.abc import Iterator
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

_SIMPLE_FONTS = {"/Type1", "/MMType1", "/TrueType"}
_CODES = range(256)


class GlyphNames:
    def __init__(self, reader: PdfReader) -> None:
        self._reader = reader
        self._fonts: dict[int, dict[int, str]] = {}

    def meaning(self, sheet: int, font_name: str, code: int) -> str | None:
        """None if the sheet has no such font, or pypdf does not know either."""
        for font in _fonts(self._reader.pages[sheet - 1]):
            if font.get("/Subtype") in _SIMPLE_FONTS and str(font.get("/BaseFont")).endswith(font_name):
                # The reader keeps every object that it has read, so an id stays its own.
                if id(font) not in self._fonts:
                    self._fonts[id(font)] = _meanings(font)
                return self._fonts[id(font)].get(code)
        return None


def _fonts(page: PageObject) -> Iterator[Any]:
    """Its own, and those of the figures on it."""
    holders = [page, *_listed(page, "/XObject")]
    return (font for holder in holders for font in _listed(holder, "/Font"))


def _listed(holder: Any, kind: str) -> list[Any]:
    for key in ("/Resources", kind):
        if key not in holder or not isinstance(holder := holder[key], DictionaryObject):
            return []
    return [found for name in holder if isinstance(found := holder[name], DictionaryObject)]


def _meanings(font: DictionaryObject) -> dict[int, str]:
    """pypdf decodes only whole pages, so it is given one with each code of the font at the height of its number."""
    page = PageObject.create_blank_page(width=1, height=len(_CODES))
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    page[NameObject("/Contents")] = content = DecodedStreamObject()
    content.set_data("".join(f"BT /F 1 Tf 1 0 0 1 0 {code} Tm <{code:02x}> Tj ET\n" for code in _CODES).encode())
    meanings = {}

    def collect(text: str, _transform: Any, position: list[float], *_: Any) -> None:
        if text := text.strip():
            # A name that it does not know comes back as it is written.
            meanings[round(position[5])] = "\0" if text.startswith("/") and text[1:] else text

    page.extract_text(visitor_text=collect)
    return meanings
