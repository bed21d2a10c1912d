"""A quote is a slice of a stored document, with the book's own reference."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

from pydantic import BaseModel

from ingest import Place
from ingest.drafts import SECTION_SEPARATOR


class Location(NamedTuple):
    """All that is needed to cut a quote again."""

    corpus: str
    document: str
    start: int
    end: int
    edition: str


class Quote(BaseModel, frozen=True):
    """`text` is `document.text[start:end]` in the edition named. It is `recognised` if OCR read any of it."""

    corpus: str
    edition: str
    document: str
    title: str
    section: str
    ref: str
    refs: list[str]
    sheets: list[int]
    start: int
    end: int
    text: str
    recognised: bool = False

    @property
    def location(self) -> Location:
        return Location(self.corpus, self.document, self.start, self.end, self.edition)

    def overlaps(self, other: "Quote") -> bool:
        same_document = (self.corpus, self.document) == (other.corpus, other.document)
        return same_document and self.start < other.end and other.start < self.end


def places_within(places: Sequence[Place], start: int, end: int) -> list[Place]:
    """`places` are in the order of the text."""
    first = bisect_right(places, start, key=lambda place: place.end)
    return list(places[first : bisect_left(places, end, key=lambda place: place.start)])


def citation(places: Sequence[Place]) -> dict[str, object]:
    """The fields of a quote that follow from the places it covers."""
    first, last = places[0], places[-1]
    ref = label_range(first.label, last.label)
    if first.label != first.paragraph and first.section:
        # A page number alone is of no use to someone who has another printing.
        ref += f" ({first.section.rpartition(SECTION_SEPARATOR)[2]})"
    return {
        "section": first.section,
        "ref": ref,
        "refs": list(dict.fromkeys(place.paragraph for place in places)),
        "recognised": any(place.recognised for place in places),
        "sheets": list(dict.fromkeys(place.sheet for place in places if place.sheet)),
    }


def label_range(first: str, last: str) -> str:
    """`1:0.1` and `1:0.3` give `1:0.1–3`."""
    if first == last:
        return first
    shared = re.sub(r"\w*$", "", commonprefix([first, last]))  # noqa: RUF071 (these are not paths)
    ending = last.removeprefix(shared)
    return f"{first}–{ending if ending.isalnum() and first.removeprefix(shared).isalnum() else last}"
