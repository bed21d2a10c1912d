"""Ranks short texts by BM25 and vectors together, and cuts those that do not bear on the question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from atlas.encoders import Floats

# Fitted with the default embedder on three of the five LoCoMo stores; benchmarks/notebook.py checks the other two.
_KEYWORD_WEIGHT = 0.3
_COVERAGE_BONUS = 0.15
_NEARLY_AS_GOOD = 0.55
# The more texts there are, the closer the nearest comes to any question by chance.
_FLOOR, _FLOOR_RISE = 0.63, 0.012
_UNRELATED_COSINE = 0.55
# The share of the question's idf mass that is enough whatever the vector says, and where there is none to trust.
_MOST_WORDS, _SOME_WORDS = 0.7, 0.3
# In a smaller store every word would look common.
_SMALLEST_STORE = 30


@dataclass(frozen=True, slots=True)
class Query:
    """`keys` holds the alternatives for each word. `calibrated` is true of the default embedder's vectors."""

    keys: list[list[str]]
    vector: Floats
    calibrated: bool


class Ranking:
    """An index in memory. A text with no vector is found by its words alone."""

    def __init__(self, ids: Sequence[str], keys: Sequence[str], vectors: Sequence[bytes | None]) -> None:
        import bm25s  # Listing or forgetting a note should not pay for this import.

        self._ids = ids
        self._embedded = np.array([vector is not None for vector in vectors], dtype=bool)
        self._vectors = np.frombuffer(b"".join(filter(None, vectors)), dtype=np.float32)
        # Single sentences differ little in length, so length counts for less than is usual.
        self._keywords = bm25s.BM25(k1=1.2, b=0.4)
        self._keywords.index([stored.split() or [""] for stored in keys], show_progress=False)

    @property
    def without_vectors(self) -> int:
        return int(np.count_nonzero(~self._embedded))

    def best(self, query: Query, count: int, *, margin: float = 0.0) -> dict[str, float]:
        """Scores by id, best first, from 0 to 1 within this store. `margin` asks for a closer relation."""
        keywords, coverage = self._match_words(query.keys)
        cosines = np.full(len(self._ids), _UNRELATED_COSINE, dtype=np.float32)
        # Unlike a matrix product, einsum starts no threads, which stall while the cores are busy.
        cosines[self._embedded] = np.einsum("ij,j->i", self._vectors.reshape(-1, len(query.vector)), query.vector)
        floor = _FLOOR + _FLOOR_RISE * math.log(len(self._ids)) + margin
        related = np.where(
            self._embedded & query.calibrated,
            (cosines + _COVERAGE_BONUS * coverage >= floor) | (coverage >= _MOST_WORDS),
            coverage >= _SOME_WORDS,
        )
        lowest = min(cosines.min(), _UNRELATED_COSINE)
        meaning = (cosines - lowest) / (cosines.max() - lowest or 1)
        scores = related * ((1 - _KEYWORD_WEIGHT) * meaning + _KEYWORD_WEIGHT * keywords / (keywords.max() or 1))
        kept = np.flatnonzero(related & (scores >= _NEARLY_AS_GOOD * scores.max()))
        order = kept[np.argsort(-scores[kept], kind="stable")]
        return {self._ids[position]: round(float(scores[position]), 3) for position in order[:count]}

    def _match_words(self, asked: list[list[str]]) -> tuple[Floats, Floats]:
        """Each text's BM25 score, and the share of the question's idf mass that it holds."""
        scores, covered, nothing = np.zeros((3, len(self._ids)), dtype=np.float32)
        size, mass = max(len(self._ids), _SMALLEST_STORE), 0.0
        for alternatives in asked:
            known = [key for key in alternatives if key in self._keywords.vocab_dict]
            found = np.max([nothing, *(self._keywords.get_scores([key]) for key in known)], axis=0)
            holders = np.count_nonzero(found)
            idf = math.log1p((size - holders + 0.5) / (holders + 0.5))
            scores += found
            covered += idf * (found > 0)
            mass += idf
        return scores, covered / (mass or 1)
