"""Measures how fast PDFs are read, beside another checkout of Atlas, and how many characters OCR gets wrong.

python -m benchmarks.reading DATA OTHER_CHECKOUT
"""

import argparse
import io
import json
import os
import subprocess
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

ROOT = Path(__file__).parents[1]
BOOKS = ["debian-reference.es.pdf", "GeoTopo-komprimiert.pdf"]
_ROUNDS = 3
_SCAN_DPI, _SCANNED_PAGES, _LINES_A_PAGE = 200, 10, 42
# It runs in each checkout, so it uses only what both have. Tesseract's time is its own, and is not counted.
_TIME_READING = """
import json, sys, time
from pathlib import Path
from ingest.corpus import read_corpus
from ingest.language import word_frequency

word_frequency("la", "es"), word_frequency("la", "es", rare_too=True)
started = time.process_time()
corpus = read_corpus("a", [Path(sys.argv[1])], downloads=Path(), progress=lambda *_: None, language="es")
print(json.dumps([time.process_time() - started, len(corpus.documents[0].text.split())]))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with documents/ and parallel/bible.tsv")
    parser.add_argument("other", type=Path, help="a checkout to compare with, such as one of commit 8fe6f61")
    given = parser.parse_args()
    for book in BOOKS:
        path = (given.data / "documents" / book).resolve()
        rounds = [[_time_reading(checkout, path) for checkout in (given.other, ROOT)] for _ in range(_ROUNDS)]
        (theirs, their_words), (ours, our_words) = map(min, zip(*rounds, strict=True))
        print(
            f"{book}: {ours:.2f} s of CPU against {theirs:.2f} s, {theirs / ours:.1f} times as fast; "
            f"{our_words:,} words against {their_words:,}"
        )
    rows = (given.data / "parallel" / "bible.tsv").read_text(encoding="utf-8").splitlines()
    column = rows[0].split("\t").index("es")
    lines = textwrap.wrap(" ".join(row.split("\t")[column] for row in rows[1:]), 90, break_on_hyphens=False)
    for font in ("Times-Roman", "Helvetica"):
        _measure_ocr(lines[: _SCANNED_PAGES * _LINES_A_PAGE], font)


def _time_reading(checkout: Path, book: Path) -> tuple[float, int]:
    command, environment = [sys.executable, "-c", _TIME_READING, str(book)], {**os.environ, "PYTHONPATH": "."}
    done = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True)
    seconds, words = json.loads(done.stdout)
    return seconds, words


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
    main()
