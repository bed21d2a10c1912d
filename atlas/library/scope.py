"""The part of an edition that a question or a concordance is limited to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from atlas.library.edition import Edition
from ingest import Document, Span, canonical


class Scope:
    """Each part is a reference, a range, a heading or a name from the manifest. With none, it is the whole."""

    def __init__(self, edition: Edition, parts: Sequence[str] = ()) -> None:
        self.edition = edition
        self.parts = list(dict.fromkeys(one for part in parts for one in _listed(canonical(part)) if one))
        positions = {n for part in self.parts for n in edition.references.find(part)}
        self.spans = self._joined(sorted(positions)) if self.parts else None

    @cached_property
    def passages(self) -> list[int] | None:
        """Those that reach into the scope; None when it is the whole edition."""
        if self.spans is None:
            return None
        return [
            number
            for number, passage in enumerate(self.edition.texts.passages())
            if any(
                span.start < passage.end and passage.start < span.end for span in self.spans.get(passage.document, ())
            )
        ]

    @property
    def size(self) -> int:
        return self.edition.info.passages if self.passages is None else len(self.passages)

    def documents(self) -> list[Document]:
        """For scanning the text. What lies outside the scope is blanked, so that offsets still hold."""
        documents = self.edition.texts.documents()
        if self.spans is None:
            return documents
        return [_only(document, self.spans[document.name]) for document in documents if document.name in self.spans]

    def _joined(self, positions: list[int]) -> dict[str, list[Span]]:
        places = self.edition.references.places
        spans: dict[str, list[Span]] = {}
        runs = groupby(enumerate(positions), key=lambda pair: (places[pair[1]].document, pair[1] - pair[0]))
        for (document, _), run in runs:
            inside = [places[position].place for _, position in run]
            spans.setdefault(document, []).append(Span(inside[0].start, inside[-1].end))
        return spans


def _listed(part: str) -> list[str]:
    """`1, 2, 5-7` is three parts."""
    return re.split(r" ?[,;] ?", part) if re.fullmatch(r"[\d ,;–-]+", part) else [part]


def _only(document: Document, spans: list[Span]) -> Document:
    text = ""
    for span in spans:
        text = text.ljust(span.start, "\0") + document.text[span.start : span.end]
    return replace(document, text=text)
