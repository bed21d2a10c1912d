"""Gathers the passages that are worth measuring for a query."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice

import numpy as np
from numpy.typing import NDArray

from atlas.library import Scope
from atlas.retrieval.phrases import phrase_pattern
from atlas.retrieval.questions import Query
from atlas.retrieval.searcher import POOL, Search, Searcher, highest

_HEADINGS = 5
_PHRASE_CANDIDATES, _PHRASE_HOLDERS = 300, 14
# A credit line in square brackets, or a number on its own.
_APPARATUS = re.compile(r"\[[^\[\]]*\]\.?|[\W\d]*")


@dataclass(frozen=True, slots=True)
class Candidates:
    """Passages, by their `numbers`, with the searches that found them.

    `whole` is for the question with its context, `own` for the question alone, and `planned` for a plan's lines.
    `is_quoted` says which hold the query's phrase word for word.
    """

    query: Query
    scope: Scope
    whole: Search
    own: Search
    planned: list[Search]
    numbers: NDArray[np.intp]
    texts: list[str]
    is_quoted: NDArray[np.bool_]


def gather(query: Query, searcher: Searcher) -> Candidates:
    scope, edition = searcher.scope, searcher.scope.edition
    whole, own = (searcher.search(text, query.language, query.is_subject) for text in (query.texts[0], query.texts[-1]))
    planned = [searcher.search(text, edition.info.language, False) for text in query.planned]
    quoted = _holding(query.phrase, own, searcher) if query.phrase else []
    found = chain(
        quoted,
        *(chain(one.by_vector(), one.by_keyword(), _under_headings(one, searcher)) for one in (whole, own, *planned)),
        # A subject lives in more passages than a question's answer does.
        whole.by_keyword(4 * POOL) if query.is_subject else (),
        # A search never comes back empty, even with no vectors and no word in common.
        () if whole.nearest else islice(scope.passages or range(scope.size), POOL),
    )
    numbers = sorted(set(found))
    texts = list(map(edition.texts.text_of, edition.texts.numbered(numbers)))
    wanted = [number in quoted or not is_apparatus(text) for number, text in zip(numbers, texts, strict=True)]
    if any(wanted):
        numbers, texts = [*compress(numbers, wanted)], [*compress(texts, wanted)]
    return Candidates(query, scope, whole, own, planned, np.array(numbers), texts, np.isin(numbers, quoted))


def is_apparatus(text: str) -> bool:
    return bool(_APPARATUS.fullmatch(text))


def _under_headings(search: Search, searcher: Searcher) -> Sequence[int]:
    """The opening passages of the sections whose headings are closest."""
    openings = searcher.scope.edition.headings.first[highest(search.headings, _HEADINGS)]
    return list(openings[searcher.inside[openings]].tolist())


def _holding(phrase: str, search: Search, searcher: Searcher) -> list[int]:
    edition = searcher.scope.edition
    numbers = highest((1 + search.bm25) * (edition.keywords.with_all_of(phrase) & searcher.inside), _PHRASE_CANDIDATES)
    if not numbers:
        return []
    pattern = re.compile(phrase_pattern(phrase), re.IGNORECASE)
    found = (pattern.search(edition.texts.text_of(passage)) for passage in edition.texts.numbered(numbers))
    return list(islice(compress(numbers, found), _PHRASE_HOLDERS))
