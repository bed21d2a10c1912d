"""Finds what a typed reference points at: a paragraph, a page, a section or a range."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ingest import Place, canonical


@dataclass(frozen=True, slots=True)
class Located:
    document: str
    place: Place


def resolve(ref: str, places: Sequence[Located]) -> list[Located]:
    """Every place that `ref` could mean, in the book's order; none if it means nothing."""
    ref = canonical(ref)
    found = _named(ref, places) or _range(ref, places) or _loose(ref, places)
    # A PDF's reference ends with its section in brackets, which the page makes redundant.
    for bracket in re.finditer(r" \(", ref):
        if not found and ref.endswith(")"):
            page = ref[: bracket.start()]
            found = [at for at in _named(page, places) or _range(page, places) if at.place.label != at.place.paragraph]
    return found


def _named(ref: str, places: Sequence[Located]) -> list[Located]:
    return [at for at in places if ref in (at.place.paragraph, at.place.label)] or [
        at for at in places if ref == at.document
    ]


def _loose(ref: str, places: Sequence[Located]) -> list[Located]:
    """Punctuation and case aside: the whole reference, or its start (`1:0`), or its end (`p. 3`)."""
    wanted = _parts(ref)
    if not wanted:
        return []
    labels = [(at, _parts(at.place.label)) for at in places]
    return (
        [at for at, parts in labels if wanted in (parts, _parts(at.place.paragraph))]
        or [at for at, parts in labels if parts[: len(wanted)] == wanted]
        or [
            at
            for at, parts in labels
            if parts[-len(wanted) :] == wanted
            and at.place.label.startswith(at.document + ("," if at.place.sheet else " "))
        ]
    )


def _range(ref: str, places: Sequence[Located]) -> list[Located]:
    for dash in re.finditer(r"(?<=[\w\]]) ?[-–] ?", ref):
        first, last = ref[: dash.start()], ref[dash.end() :]
        if last.isalnum():
            last = re.sub(r"\w+$", "", first) + last
        opening, closing = (_named(end, places) or _loose(end, places) for end in (first, last))
        if opening and closing and opening[0].document == closing[-1].document:
            span = range(opening[0].place.start, closing[-1].place.end)
            if found := [at for at in places if at.document == opening[0].document and at.place.start in span]:
                return found
    return []


def _parts(ref: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d]+", ref.casefold())
