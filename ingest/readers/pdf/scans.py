"""Recognises a PDF's scanned pages, on all cores and each page once, and sets their lines like printed ones."""

import hashlib
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from statistics import median

from lxml import etree

from ingest.drafts import OcrOptions, Page
from ingest.language import detect_language
from ingest.ocr import tesseract
from ingest.ocr.hocr import Scan, ScannedLine, parse_hocr
from ingest.readers.pdf.lines import Gap, PrintedLine
from ingest.readers.pdf.pdfium import Pdf

# Tesseract's mean confidence. Below the first a page has many mistakes; below the second it is a picture.
POOR, ILLEGIBLE = 80, 40
_DPI = 300
_STAMP = 300  # In characters: what a library or a scanner prints on a page that is otherwise a picture.
_ENOUGH_FOR_A_LANGUAGE = 200
_FEW_LETTERS = 20
_TRIED_SHEETS = 3
_SAME_SIZE = (0.87, 1.25)
_CELL_GAP = 2  # In font sizes.


class Scanner:
    def __init__(self, pdf: Pdf, data: bytes, options: OcrOptions) -> None:
        self._pdf = pdf
        self._options = options
        self._folder = options.cache and options.cache / hashlib.sha256(data).hexdigest()[:32]

    def read(self, sheets: list[int], known_text: str = "") -> dict[int, Scan]:
        """`known_text` is that of the other pages, which tells the language if the user did not."""
        model = self._model(sheets, known_text)
        scans: dict[int, Scan] = {}
        self._options.progress("Recognising pages", 0, len(sheets))
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            for sheet, scan in zip(sheets, pool.map(lambda sheet: self._scan(sheet, model), sheets), strict=True):
                scans[sheet] = scan
                self._options.progress("Recognising pages", len(scans), len(sheets))
        finally:
            pool.shutdown(cancel_futures=True)
        return scans

    def last_read(self, sheet: int) -> Scan | None:
        """In whichever language."""
        kept = sorted(self._folder.glob(f"{sheet}.*.hocr"), key=os.path.getmtime) if self._folder else []
        return _cached(kept[-1]) if kept else None

    def _model(self, sheets: list[int], sample: str) -> str:
        if self._options.language:
            return tesseract.model_for(self._options.language)
        # The middle of a book is likelier to be running text than its first pages are.
        for sheet in sheets[len(sheets) // 2 :][:_TRIED_SHEETS]:
            if len(sample) < _ENOUGH_FOR_A_LANGUAGE:
                scan = self._scan(sheet, tesseract.model_for(None))
                sample += f" {scan.text}" if scan.confidence > (POOR + ILLEGIBLE) / 2 else ""
        return tesseract.model_for(detect_language(sample) if len(sample) >= _ENOUGH_FOR_A_LANGUAGE else None)

    def _scan(self, sheet: int, model: str) -> Scan:
        path = self._folder and self._folder / f"{sheet}.{model}.hocr"
        if path and (scan := _cached(path)):
            return scan
        hocr = tesseract.recognise(*self._pdf.image(sheet, _DPI, grey=True), model)
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(hocr)
        return parse_hocr(hocr)


def _cached(path: Path) -> Scan | None:
    """None too for a file that an interrupted run left half written."""
    with suppress(FileNotFoundError, etree.XMLSyntaxError):
        return parse_hocr(path.read_bytes())
    return None


def is_scanned(pdf: Pdf, sheet: int, characters: int) -> bool:
    """`characters` are those of its text layer."""
    return characters < _STAMP and pdf.pictured_share(sheet) > 0.7 if characters else not pdf.is_blank(sheet)


def adds_to(scan: Scan, characters: int) -> bool:
    """Whether it is text, and clearly more of it than the page's own layer has."""
    # A few letters may be seen in any picture.
    if characters or len(scan.text) < _FEW_LETTERS:
        return scan.confidence >= POOR and len(scan.text) > 2 * characters
    return scan.confidence >= ILLEGIBLE


def scanned_lines(scans: dict[int, Scan]) -> Iterator[tuple[int, list[PrintedLine]]]:
    """A line's size is only measured, and varies with its letters, so those near the usual one are given that."""
    usual = median(line.size for scan in scans.values() for line in scan.lines for _ in line.words) if scans else 0
    for sheet, scan in scans.items():
        own = median(line.size for line in scan.lines for _ in line.words)
        lines = []
        for line in scan.lines:
            is_usual = _SAME_SIZE[0] < line.size / own < _SAME_SIZE[1] or _SAME_SIZE[0] < line.size / usual < 1.1
            lines.append(_printed(line, Page(sheet, "", recognised=True), scan, usual if is_usual else line.size))
        yield sheet, lines


def _printed(line: ScannedLine, page: Page, scan: Scan, size: float) -> PrintedLine:
    text, gaps = line.words[0].text, []
    for before, word in pairwise(line.words):
        is_wide = word.box[0] - before.box[2] > _CELL_GAP * size
        gaps += [Gap(before.box[2], word.box[0])] if is_wide else []
        text += ("\t" if is_wide else " ") + word.text
    left = min(word.box[0] for word in line.words)
    return PrintedLine(text, page, left, scan.height - line.baseline, round(size, 1), tuple(gaps))
