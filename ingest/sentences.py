"""Sentence boundaries, as offsets into the text."""

import re
from itertools import pairwise

from syntok import segmenter

from ingest.documents import Span

SENTENCE_END = re.compile(r"""[.!?…:。]["'”’»)\]]*$""")


def sentences(text: str) -> list[Span]:
    """Spans that hold every character of `text` except the white space between them."""
    starts = {0, len(text)}
    for paragraph in re.finditer(r"[^\n]+(?:\n[^\n]+)*", text):
        starts.add(paragraph.start())
        # The splitter would read a line break after a hyphen as a broken word.
        for part in segmenter.analyze(paragraph[0].replace("\n", " ")):
            starts.update(paragraph.start() + sentence[0].offset for sentence in part)
    spans = (_trimmed(text, start, end) for start, end in pairwise(sorted(starts)))
    return [span for span in spans if span.start < span.end]


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return Span(end - len(piece.lstrip()), start + len(piece.rstrip()))
