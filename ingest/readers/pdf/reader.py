"""Opens a PDF, and says what is wrong with the file or with its pages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from ingest.drafts import Draft, Page, SourceFile
from ingest.errors import IngestError
from ingest.language import words
from ingest.messages import Localized, say
from ingest.ocr.hocr import Scan
from ingest.ocr.tesseract import TesseractMissingError
from ingest.readers.pdf.columns import in_reading_order
from ingest.readers.pdf.footnotes import split_footnotes
from ingest.readers.pdf.line_numbers import without_line_numbers
from ingest.readers.pdf.lines import PrintedLine, printed_lines
from ingest.readers.pdf.outline import section_starts
from ingest.readers.pdf.page_numbers import printed_labels
from ingest.readers.pdf.paragraphs import paragraphs
from ingest.readers.pdf.pdfium import Pdf, opened
from ingest.readers.pdf.running_heads import find_running_heads
from ingest.readers.pdf.scans import POOR, Scanner, adds_to, is_scanned, scanned_lines
from ingest.readers.verse import with_verse_lines

_UNMAPPED = re.compile("[\0\ue000-\uf8ff\ufffd]")
_IMPLAUSIBLE_WORD_LENGTH = 15


@dataclass(frozen=True, slots=True)
class _Recognition:
    """`scans` are the sheets that were recognised. `unread` ones were not tried, and `remedy` says why."""

    scans: dict[int, Scan] = field(default_factory=dict)
    unread: list[int] = field(default_factory=list)
    remedy: Localized | None = None


def read_pdf(file: SourceFile) -> list[Draft]:
    with opened(file) as pdf:
        layers = [printed_lines(pdf.runs(sheet), Page(sheet, "")) for sheet in range(1, pdf.sheets + 1)]
        recognition = _recognise(file, pdf, layers)
        for sheet, scanned in scanned_lines(recognition.scans):
            layers[sheet - 1] = scanned
        pages = _bodies(pdf.labels(), without_line_numbers(layers), recognition)
        if not any(pages.values()):
            raise IngestError(say("pdf.scanned", path=file.path, remedy=recognition.remedy or say("ocr.found_nothing")))
        lines, notes = split_footnotes([in_reading_order(body) for body in pages.values() if body])
        sections = section_starts(pdf.outline(), lines)
    blocks = with_verse_lines(paragraphs(lines, notes, sections))
    return [Draft(file.name, blocks, warnings=list(_warnings(file, pages, recognition)))]


def _recognise(file: SourceFile, pdf: Pdf, layers: list[list[PrintedLine]]) -> _Recognition:
    texts = {sheet: " ".join(line.text for line in lines) for sheet, lines in enumerate(layers, 1)}
    sheets = [sheet for sheet, text in texts.items() if is_scanned(pdf, sheet, len(text))]
    if not sheets:
        return _Recognition()
    if file.ocr.wanted is False:
        return _Recognition(unread=sheets, remedy=say("ocr.switched_off"))
    known = " ".join(text[:500] for sheet, text in texts.items() if sheet not in sheets)
    try:
        scans = Scanner(pdf, file.data, file.ocr).read(sheets, known.strip())
    except IngestError as error:
        if file.ocr.wanted or not isinstance(error, TesseractMissingError):
            raise IngestError(say("pdf.not_recognised", path=file.path, remedy=error.localized)) from error
        return _Recognition(unread=sheets, remedy=error.localized)
    return _Recognition({sheet: scan for sheet, scan in scans.items() if adds_to(scan, len(texts[sheet]))})


def _bodies(
    labels: list[str], sheets: list[list[PrintedLine]], recognition: _Recognition
) -> dict[Page, list[PrintedLine]]:
    """Each page under its label, without its running headers and its number."""
    declared = labels if any(labels) else [str(sheet) for sheet in range(1, len(sheets) + 1)]
    inked = [lines for lines in sheets if lines]
    heads = find_running_heads(inked, declared) if inked else set()
    printed = declared if any(labels) else printed_labels(heads, len(sheets)) or declared
    uses = Counter(printed)
    pages = [
        Page(sheet, label if uses[label] == 1 else f"{label} [sheet {sheet}]".strip(), sheet in recognition.scans)
        for sheet, label in enumerate(printed, 1)
    ]
    return {
        page: [line.on(page) for line in lines if line not in heads] for page, lines in zip(pages, sheets, strict=True)
    }


def _warnings(file: SourceFile, pages: dict[Page, list[PrintedLine]], recognition: _Recognition) -> Iterator[Localized]:
    texts = {page: " ".join(line.text for line in lines) for page, lines in pages.items()}
    unread = [page for page in pages if page.sheet in recognition.unread]
    faults = {
        say("pdf.no_text"): [page for page, text in texts.items() if not text and page not in unread],
        say("pdf.unmapped"): [page for page, text in texts.items() if _UNMAPPED.search(text)],
        say("pdf.run_together"): [page for page, text in texts.items() if _has_lost_spaces(text)],
        say("pdf.recognised"): [page for page in pages if page.recognised],
        say("pdf.poor"): [
            page for page in pages if page.recognised and recognition.scans[page.sheet].confidence < POOR
        ],
    }
    for fault, where in faults.items():
        if where:
            yield _on_pages(file, where, fault)
    if unread:
        on_pages = _on_pages(file, unread, say("pdf.unread"))
        yield say("pdf.with_remedy", warning=on_pages, remedy=recognition.remedy)


def _has_lost_spaces(text: str) -> bool:
    """Words are counted only where spaces are scarce, as they also are in Chinese and Japanese."""
    return all(len(text) > _IMPLAUSIBLE_WORD_LENGTH * (len(split(text)) + 10) for split in (str.split, words))


def _on_pages(file: SourceFile, pages: list[Page], fault: Localized) -> Localized:
    runs = [[page.label for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1].sheet - at[0])]
    labels = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)
    return say("pdf.on_page" if len(pages) == 1 else "pdf.on_pages", path=file.path, pages=labels, fault=fault)
