"""Cuts a document into the passages that are indexed."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ingest.documents import Document, Place, Span
from ingest.drafts import SECTION_SEPARATOR
from ingest.language import SENTENCE_END, sentences

CountTokens = Callable[[list[str]], list[int]]

# A longer passage blurs its vector, slows the reranker and is too much to read as one fragment.
MAX_TOKENS = 320
_HEADING_CHARACTERS = 300
_SHORT_WORDS = 30
_HEADING_WORDS = 12
_LIST_MARKER = re.compile(r"(\d+|[a-z])[.)] |[-•*] ")


@dataclass(frozen=True, slots=True)
class Passage:
    """`heading` is indexed with the text, since a paragraph rarely repeats what it is about."""

    document: str
    start: int
    end: int
    heading: str


def indexed_text(heading: str, text: str) -> str:
    return f"{heading}\n{text}" if heading else text


def split_passages(document: Document, count: CountTokens, max_tokens: int) -> Iterator[Passage]:
    """Passages in order, covering all the text, each within `max_tokens`."""
    groups = list(_groups(document))
    # All at once, so that the tokenizer can use every core.
    sizes = count([document.text[group[0].start : group[-1].end] for group in groups])
    for group, tokens in zip(groups, sizes, strict=True):
        heading = _heading(document.title, group[0].section)
        spans = [Span(place.start, place.end) for place in group]
        for span in _fit(document.text, spans, tokens, count, min(max_tokens, MAX_TOKENS)):
            yield Passage(document.name, span.start, span.end, heading)


def _heading(title: str, section: str) -> str:
    """The path to a section, or its innermost end if it is long."""
    parts = dict.fromkeys(part for part in [title, *section.split(SECTION_SEPARATOR)] if part)
    return SECTION_SEPARATOR.join(parts)[-_HEADING_CHARACTERS:]


def _groups(document: Document) -> Iterator[list[Place]]:
    """Paragraphs that make no sense apart: a lead-in and its items, a title and what it titles."""
    group: list[Place] = []
    for paragraph in document.paragraphs():
        if group and not _continues(document.text, group, paragraph):
            yield group
            group = []
        group.append(paragraph)
    if group:
        yield group


def _continues(text: str, group: list[Place], paragraph: Place) -> bool:
    first = group[0]
    series = {place.paragraph.rstrip("0123456789") for place in (first, paragraph)}
    if first.section != paragraph.section or len(series) > 1:
        return False
    opening, candidate = text[first.start : first.end], text[paragraph.start : paragraph.end]
    words = len(candidate.split())
    if opening.endswith(":"):
        if len(group) > 1 and _LIST_MARKER.match(text, group[1].start):
            return bool(_LIST_MARKER.match(candidate)) and words <= 2 * _SHORT_WORDS
        return not candidate.endswith(":") and words <= _SHORT_WORDS * (2 if _LIST_MARKER.match(candidate) else 1)
    is_title = len(group) == 1 and len(opening.split()) <= _HEADING_WORDS and not SENTENCE_END.search(opening)
    return is_title and words > _SHORT_WORDS


def _fit(text: str, spans: list[Span], tokens: int, count: CountTokens, room: int) -> Iterator[Span]:
    """Cover `spans` with as few even pieces as fit, cutting at the coarsest boundary there is."""
    whole = Span(spans[0].start, spans[-1].end)
    if tokens <= room or whole.end - whole.start == 1:
        yield whole
        return
    if len(spans) == 1:
        spans = _finer(text, whole)
    piece = (whole.end - whole.start) / math.ceil(tokens / room)
    pieces: dict[int, list[Span]] = {}
    for span in spans:
        pieces.setdefault(int(((span.start + span.end) / 2 - whole.start) / piece), []).append(span)
    parts = list(pieces.values()) if len(pieces) > 1 else [spans[:1], spans[1:]]
    for part, size in zip(parts, count([text[part[0].start : part[-1].end] for part in parts]), strict=True):
        yield from _fit(text, part, size, count, room)


def _finer(text: str, span: Span) -> list[Span]:
    """Two or more parts of a span: its sentences, or else its words, or else its halves."""
    piece = text[span.start : span.end]
    parts = sentences(piece)
    if len(parts) == 1:
        parts = [Span(*word.span()) for word in re.finditer(r"\S+", piece)]
    if len(parts) == 1:
        parts = [Span(0, len(piece) // 2), Span(len(piece) // 2, len(piece))]
    return [Span(span.start + part.start, span.start + part.end) for part in parts]
