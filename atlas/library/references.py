"""Finds what a typed reference points at: a paragraph, a page, a section or a range."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from atlas.errors import AtlasError
from atlas.wording import say
from ingest import Place, canonical
from ingest.drafts import SECTION_SEPARATOR

_RANGE_MARK = re.compile(r"(?<=[\w\]])(?: ?[-–] ?| (?:to|a|al) )")


@dataclass(frozen=True, slots=True)
class Located:
    document: str
    place: Place


class References:
    """A reference resolves to positions in `places`, which are in the book's order."""

    def __init__(self, corpus: str, places: Sequence[Located]) -> None:
        self._corpus = corpus
        self.places = places

    def find(self, ref: str) -> list[int]:
        """Every place that `ref` could mean."""
        ref = canonical(ref)
        if found := self._named(ref) or self._range(ref) or self._loose(ref) or self._page_with_section(ref):
            return found
        raise AtlasError(
            say(
                "mistake.reference",
                ref=ref,
                corpus=self._corpus,
                first=self.places[0].place.label,
                last=self.places[-1].place.label,
            )
        )

    def run(self, ref: str) -> list[Located]:
        """From the first match: a reference that recurs further on must not drag in all that lies between."""
        found = self.find(ref)
        first = self.places[found[0]]
        if first.document == self.places[found[-1]].document:
            # A page's notes may come after a paragraph that ends overleaf.
            on_its_sheet = [n for n in found if first.place.sheet and self.places[n].place.sheet == first.place.sheet]
            unbroken = [n for step, n in enumerate(found) if n == found[0] + step]
            found = max(on_its_sheet, unbroken, key=len)
        return [self.places[position] for position in found]

    def _named(self, ref: str) -> list[int]:
        """By its own reference or label, or else by its document or a heading above it."""
        return (
            [n for n, at in enumerate(self.places) if ref in (at.place.paragraph, at.place.label)]
            or [n for n, at in enumerate(self.places) if ref == at.document]
            or self._under_headings.get(ref.casefold(), [])
        )

    @cached_property
    def _under_headings(self) -> dict[str, list[int]]:
        under: dict[str, list[int]] = {}
        for section, run in groupby(range(len(self.places)), lambda n: self.places[n].place.section):
            positions = list(run)
            for heading in set(section.casefold().split(SECTION_SEPARATOR)) - {""}:
                under.setdefault(heading, []).extend(positions)
        return under

    def _loose(self, ref: str) -> list[int]:
        """Punctuation and case aside: the whole reference, or its start (`1:0`), or its end (`p. 3`)."""
        wanted = _parts(ref)
        if not wanted:
            return []
        labels = self._label_parts
        return (
            [n for n, parts in enumerate(labels) if wanted in parts]
            or [n for n, (parts, _) in enumerate(labels) if parts[: len(wanted)] == wanted]
            or [
                n
                for n, ((parts, _), at) in enumerate(zip(labels, self.places, strict=True))
                if parts[-len(wanted) :] == wanted
                and at.place.label.startswith(at.document + ("," if at.place.sheet else " "))
            ]
        )

    @cached_property
    def _label_parts(self) -> list[tuple[list[str], list[str]]]:
        return [(_parts(at.place.label), _parts(at.place.paragraph)) for at in self.places]

    def _range(self, ref: str) -> list[int]:
        for mark in _RANGE_MARK.finditer(ref):
            first, last = ref[: mark.start()], ref[mark.end() :]
            # The end may be written short, as in 1:0.1-3.
            endings = [re.sub(r"\w+$", "", first) + last, last] if last.isalnum() else [last]
            opening = self._named(first) or self._loose(first)
            for closing in (self._named(ending) or self._loose(ending) for ending in endings if opening):
                if closing and opening[0] <= closing[-1]:
                    return list(range(opening[0], closing[-1] + 1))
        return []

    def _page_with_section(self, ref: str) -> list[int]:
        """A PDF's reference ends with its section in brackets, which the page makes redundant."""
        for bracket in re.finditer(r" \(", ref if ref.endswith(")") else ""):
            page = ref[: bracket.start()]
            found = self._named(page) or self._range(page)
            if found := [n for n in found if self.places[n].place.label != self.places[n].place.paragraph]:
                return found
        return []


def _parts(ref: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d]+", ref.casefold())
