"""Searches one scope for a text: by keyword, by vector and by heading."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from atlas.encoders import COSINE_SCALE, Floats, Reranker
from atlas.library import Scope
from atlas.retrieval.profile import Column, Profile
from atlas.retrieval.query_terms import QueryTerm, terms_of

POOL = 50
# Asking Chroma for more passages costs little, and fetching the others' vectors would take a fifth of a search.
_NEAREST = 200
_USUAL_COSINE = 0.78


@dataclass(frozen=True, slots=True)
class Search:
    """What one text finds. In `text`, names are spelled as the book has them.

    For each passage, `bm25` is its score and `coverage` the keywords that it holds, both as shares of their idf.
    `nearest` has cosines, the best first, and `headings` has a cosine for each section.
    """

    text: str
    keywords: list[QueryTerm]
    bm25: Floats
    coverage: Floats
    vector: Floats | None
    nearest: dict[int, float]
    headings: Floats

    @property
    def mass(self) -> float:
        return sum(keyword.idf for keyword in self.keywords) or 1

    def by_vector(self, count: int = POOL) -> list[int]:
        return list(islice(self.nearest, count))

    def cosines(self, numbers: NDArray[np.intp]) -> Column:
        """A passage that is not among the nearest counts as the farthest of them."""
        farthest = min(self.nearest.values(), default=0)
        return np.array([self.nearest.get(number, farthest) for number in numbers.tolist()], dtype=np.float64)

    def by_keyword(self, count: int = POOL) -> list[int]:
        return highest(self.bm25, count)


class Searcher:
    """Each text is searched once: the parses of a question share theirs. With no `reranker`, nothing is judged.

    The reranker reads `depth` times as much as for a turn. The book's words that are `left_out` are not searched for.
    """

    def __init__(
        self,
        scope: Scope,
        profile: Profile,
        reranker: Callable[[], Reranker] | None = None,
        depth: float = 1,
        left_out: frozenset[str] = frozenset(),
    ) -> None:
        self.scope, self.profile, self.reranker = scope, profile, reranker
        self.depth, self.left_out = depth, left_out
        self.search = lru_cache(maxsize=None)(self._search)

    def within(self, scope: Scope) -> "Searcher":
        return self if scope is self.scope else Searcher(scope, self.profile, self.reranker, self.depth, self.left_out)

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        """For each passage of the edition, whether it is in the scope."""
        inside = np.full(self.scope.edition.info.passages, self.scope.passages is None)
        inside[self.scope.passages or []] = True
        return inside

    def best_cosine(self, search: Search) -> float:
        """Above the usual one. Cosines do not carry between embedders, so another's say nothing."""
        is_fitted = search.nearest and self.scope.edition.info.embedder == self.profile.embedder
        return COSINE_SCALE * (max(search.nearest.values()) - _USUAL_COSINE) if is_fitted else 0

    def _search(self, text: str, language: str, is_subject: bool = False) -> Search:
        edition = self.scope.edition
        keywords = terms_of(text, language, edition, widely=is_subject, left_out=self.left_out)
        mass = sum(keyword.idf for keyword in keywords)
        bm25, coverage = np.zeros((2, edition.info.passages), dtype=np.float32)
        for keyword in keywords:
            bm25 += keyword.idf / mass * keyword.frequencies
            coverage += keyword.idf / mass * keyword.held
            if keyword.name and language == edition.info.language:
                text = re.sub(rf"\b{re.escape(keyword.word)}\b", keyword.name, text, flags=re.IGNORECASE)
        bm25, coverage = bm25 * self.inside, coverage * self.inside
        if not edition.has_vectors:
            return Search(text, keywords, bm25, coverage, None, {}, np.zeros(len(edition.headings.texts), np.float32))
        vector = edition.embedder.embed_question(text)
        nearest = edition.vectors.nearest(vector, _NEAREST, self.scope.passages)
        return Search(text, keywords, bm25, coverage, vector, nearest, edition.headings.cosines(vector))


def highest(scores: Floats, count: int) -> list[int]:
    """Where the highest of the scores above zero are; ties go to the earlier one."""
    scoring = np.flatnonzero(scores > 0)
    if len(scoring) > count:
        scoring = scoring[scores[scoring] >= np.partition(scores[scoring], -count)[-count]]
    return list(scoring[np.argsort(-scores[scoring], kind="stable")[:count]].tolist())
