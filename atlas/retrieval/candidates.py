"""Gathers the passages worth measuring: what each text finds by keyword, by vector and by heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, compress, islice

import numpy as np
from numpy.typing import NDArray

from atlas.encoders import Floats, cosines
from atlas.library import Scope
from atlas.library.bm25 import KeywordMatch, match
from atlas.retrieval.phrases import bare, phrase_pattern
from atlas.retrieval.query_terms import QueryTerm, terms_of
from atlas.retrieval.questions import Query
from ingest import Passage
from ingest.language import content_words

POOL = 100
_HEADINGS, _UNDER_A_HEADING = 5, 2
_PHRASE_CANDIDATES, _PHRASE_HOLDERS = 300, 14
# A credit line in square brackets, or a number on its own.
_APPARATUS = re.compile(r"\[[^\[\]]*\]\.?|[\W\d]*")


@dataclass(frozen=True, slots=True)
class Search:
    """What one text finds in a scope. `nearest` has cosines, the best first; `headings` has one for each section."""

    text: str
    keywords: list[QueryTerm]
    match: KeywordMatch
    vector: Floats | None
    nearest: dict[int, float]
    headings: Floats

    def by_keyword(self, count: int = POOL) -> list[int]:
        return highest(self.match.scores, count)


@dataclass(frozen=True, slots=True)
class Candidates:
    """Passages, by their `numbers`, with the searches that found them.

    `whole` is for the question with what it leans on, `own` for the question alone, and `planned` for a plan's lines.
    `verbatim` hold the question word for word.
    """

    query: Query
    scope: Scope
    whole: Search
    own: Search
    planned: list[Search]
    numbers: NDArray[np.intp]
    passages: list[Passage]
    texts: list[str]
    vectors: Floats | None
    verbatim: list[int]

    def cosines(self, search: Search) -> Floats:
        if self.vectors is None or search.vector is None:
            return np.zeros(len(self.numbers), dtype=np.float32)
        return cosines(self.vectors, search.vector)


class Searcher:
    """Searches one scope, and each text once: the readings of a question share theirs."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.search = lru_cache(maxsize=None)(self._search)

    def _search(self, text: str, language: str) -> Search:
        edition, inside = self.scope.edition, self.scope.passages
        vector = edition.embedder.embed_question(text) if edition.has_vectors else None
        keywords = terms_of(text, language, edition, vector)
        matched = match([keyword.postings for keyword in keywords], edition.info.passages)
        if inside is not None:
            mask = np.isin(np.arange(edition.info.passages), inside)
            matched = KeywordMatch(matched.scores * mask, matched.coverage * mask, matched.mass)
        if vector is None:
            return Search(text, keywords, matched, None, {}, np.zeros(len(edition.headings.texts), dtype=np.float32))
        nearest = edition.vectors.nearest(vector, POOL, inside)
        return Search(text, keywords, matched, vector, nearest, edition.headings.cosines(vector))


def gather(query: Query, searcher: Searcher) -> Candidates:
    scope, edition = searcher.scope, searcher.scope.edition
    whole, own = (searcher.search(text, query.language) for text in (query.texts[0], query.texts[-1]))
    planned = [searcher.search(text, edition.info.language) for text in query.planned]
    verbatim = _holding(query, own, scope)
    found = chain(
        verbatim,
        *(chain(search.nearest, search.by_keyword(), _under_headings(search, scope)) for search in (whole, *planned)),
        islice(own.nearest, POOL // 4),
        own.by_keyword(POOL // 4),
        # A search never comes back empty, even with no vectors and no word in common.
        () if whole.nearest else islice(scope.passages or range(scope.size), POOL),
    )
    numbers = sorted(set(found))
    passages = edition.texts.numbered(numbers)
    texts = list(map(edition.texts.text_of, passages))
    wanted = [number in verbatim or not is_apparatus(text) for number, text in zip(numbers, texts, strict=True)]
    if any(wanted):
        numbers, passages, texts = (
            [*compress(numbers, wanted)],
            [*compress(passages, wanted)],
            [*compress(texts, wanted)],
        )
    vectors = edition.vectors.of_all(numbers) if whole.nearest else None
    return Candidates(query, scope, whole, own, planned, np.array(numbers), passages, texts, vectors, verbatim)


def is_apparatus(text: str) -> bool:
    return bool(_APPARATUS.fullmatch(text))


def highest(scores: Floats, count: int) -> list[int]:
    """Where the highest of the scores above zero are; ties go to the earlier one."""
    scoring = np.flatnonzero(scores > 0)
    if len(scoring) > count:
        scoring = scoring[scores[scoring] >= np.partition(scores[scoring], -count)[-count]]
    return list(scoring[np.argsort(-scores[scoring], kind="stable")[:count]].tolist())


def _under_headings(search: Search, scope: Scope) -> Sequence[int]:
    """The opening passages of the sections whose headings are closest."""
    first = scope.edition.headings.first
    opening = [
        int(first[section]) + step
        for section in highest(search.headings, _HEADINGS)
        for step in range(_UNDER_A_HEADING)
    ]
    inside = range(scope.size) if scope.passages is None else scope.passages
    return [number for number in opening if number in inside]


def _holding(query: Query, search: Search, scope: Scope) -> list[int]:
    phrase = query.phrase or ("" if "?" in query.question else bare(query.question))
    if not (query.phrase or content_words(phrase, query.language)):
        return []
    edition = scope.edition
    has_the_words = edition.keywords.with_all_of(phrase)
    if scope.passages is not None:
        has_the_words &= np.isin(np.arange(len(has_the_words)), scope.passages)
    numbers = highest((1 + search.match.scores) * has_the_words, _PHRASE_CANDIDATES)
    if not numbers:
        return []
    pattern = re.compile(phrase_pattern(phrase), re.IGNORECASE)
    found = (pattern.search(edition.texts.text_of(passage)) for passage in edition.texts.numbered(numbers))
    return list(islice(compress(numbers, found), _PHRASE_HOLDERS))
