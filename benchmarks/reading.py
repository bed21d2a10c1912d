"""`python -m benchmarks.reading DATA`: how fast PDFs are read, and how many characters OCR gets wrong."""

import io
import os
import sys
import textwrap
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pypdfium2 import PdfDocument  # type: ignore[import-untyped]
from rapidfuzz.distance import Levenshtein
from reportlab.pdfgen.canvas import Canvas  # type: ignore[import-untyped]

from ingest.corpus import read_corpus
from ingest.progress import ignore

BOOKS = ["debian-reference.es.pdf", "GeoTopo-komprimiert.pdf"]
_ROUNDS = 3
_SCAN_DPI, _SCANNED_PAGES, _LINES_A_PAGE = 200, 10, 42


def main(data: Path) -> None:
    for book in BOOKS:
        print(f"{book}: {min(_time_reading(data / 'documents' / book) for _ in range(_ROUNDS)):.2f} s of CPU")
    rows = (data / "parallel" / "bible.tsv").read_text(encoding="utf-8").splitlines()
    column = rows[0].split("\t").index("es")
    lines = textwrap.wrap(" ".join(row.split("\t")[column] for row in rows[1:]), 90, break_on_hyphens=False)
    for font in ("Times-Roman", "Helvetica"):
        _measure_ocr(lines[: _SCANNED_PAGES * _LINES_A_PAGE], font)


def _time_reading(book: Path) -> float:
    """Tesseract's time is its own, and is not counted."""
    started = time.process_time()
    read_corpus("a", [book], downloads=book.parent, progress=ignore, language="es")
    return time.process_time() - started


def _measure_ocr(lines: list[str], font: str) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "scan.pdf")
        path.write_bytes(_scan(lines, font))
        started = time.perf_counter()
        corpus = read_corpus("a", [path], downloads=path.parent, progress=ignore, ocr=True)
        seconds = time.perf_counter() - started
    printed, read = (" ".join(text.split()) for text in (" ".join(lines), corpus.documents[0].text))
    print(
        f"OCR, {font} at {_SCAN_DPI} dpi: {Levenshtein.distance(printed, read) / len(printed):.2%} of "
        f"{len(printed):,} characters wrong; {seconds / _SCANNED_PAGES:.1f} s a page on {os.cpu_count()} cores"
    )


def _scan(lines: list[str], font: str) -> bytes:
    """The lines printed in 11 points, and each page then replaced by a grey JPEG picture of itself."""
    printed, scanned = io.BytesIO(), io.BytesIO()
    canvas = Canvas(printed)
    for start in range(0, len(lines), _LINES_A_PAGE):
        canvas.setFont(font, 11)
        for row, line in enumerate(lines[start : start + _LINES_A_PAGE]):
            canvas.drawString(60, 760 - 16 * row, line)
        canvas.showPage()
    canvas.save()
    first, *rest = (page.render(_SCAN_DPI / 72).to_pil().convert("L") for page in PdfDocument(printed.getvalue()))
    first.save(scanned, "PDF", resolution=_SCAN_DPI, save_all=True, append_images=rest)
    return scanned.getvalue()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
