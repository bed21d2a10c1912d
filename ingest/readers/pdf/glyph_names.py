"""The meaning of characters that a font only names, as TeX's do. pypdf knows many more such names than PDFium."""

import io
import logging
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

_SIMPLE_FONTS = {"/Type1", "/MMType1", "/TrueType"}
_CODES = range(256)

# What pypdf repairs by itself it also logs, at a length that would bury Atlas's own warnings.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def glyph_meanings(one_page: bytes, font_name: str) -> dict[int, str]:
    """By code, for that font of a PDF's first page or of a figure on it. None are known if it cannot be read."""
    try:
        page = PdfReader(io.BytesIO(one_page)).pages[0]
        fonts = (font for holder in [page, *_listed(page, "/XObject")] for font in _listed(holder, "/Font"))
        simple = (font for font in fonts if font.get("/Subtype") in _SIMPLE_FONTS)
        return next((_decoded(font) for font in simple if str(font.get("/BaseFont")).endswith(font_name)), {})
    except Exception:  # A damaged font makes pypdf raise built-in errors as well as its own.
        return {}


def _listed(holder: Any, kind: str) -> list[Any]:
    for key in ("/Resources", kind):
        if key not in holder or not isinstance(holder := holder[key], DictionaryObject):
            return []
    return [found for name in holder if isinstance(found := holder[name], DictionaryObject)]


def _decoded(font: DictionaryObject) -> dict[int, str]:
    """pypdf decodes only whole pages, so it is given one with each code of the font on the line of its number."""
    page = PageObject.create_blank_page(width=1, height=len(_CODES))
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    page[NameObject("/Contents")] = content = DecodedStreamObject()
    content.set_data(f"BT /F 1 Tf 2 TL {''.join(f'<{code:02x}>Tj T* ' for code in _CODES)} ET".encode())
    meanings = {}

    def collect(text: str, _transform: Any, position: list[float], *_: Any) -> None:
        if text := text.strip():
            # A name that it does not know comes back as it is written.
            meanings[round(-position[5] / 2)] = "\0" if text.startswith("/") and text[1:] else text

    page.extract_text(visitor_text=collect)
    return meanings
