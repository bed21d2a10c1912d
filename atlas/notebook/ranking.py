"""Ranks short texts by BM25 and vectors together, and cuts those that do not bear on the question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from atlas import encoders
from atlas.encoders import Floats
from atlas.notebook.keyword_index import KeywordIndex
from atlas.notebook.words import language_of_keys

# Chosen for the default embedder, on the sets that benchmarks/notebook.py measures.
_KEYWORD_WEIGHT = 0.3
_COVERAGE_BONUS = 0.15
_NEARLY_AS_GOOD = 0.55
# The more texts there are, the closer the nearest comes to any question by chance.
_FLOOR, _FLOOR_RISE = 0.63, 0.012
_CLOSELY, _UNKNOWN_NAMES, _SAME_LANGUAGE = 0.10, 0.15, 0.025
_LARGE_STORE = 200
_UNRELATED_COSINE = 0.55
# The share of the question's idf mass that is enough whatever the vector says, and where there is none to trust.
_MOST_WORDS, _SOME_WORDS = 0.7, 0.3


@dataclass(frozen=True, slots=True)
class Query:
    """`keys` holds the alternatives for each word, and `names` those of its proper names.

    `calibrated` is true of the default embedder's vectors.
    """

    language: str
    keys: list[list[str]]
    names: list[str]
    vector: Floats
    calibrated: bool


class Ranking:
    """An index in memory. A text with no vector is found by its words alone."""

    def __init__(self, ids: Sequence[str], keys: Sequence[str], vectors: Sequence[bytes | None]) -> None:
        self._ids = ids
        self._embedded = np.array([vector is not None for vector in vectors], dtype=bool)
        self._vectors = np.frombuffer(b"".join(filter(None, vectors)), dtype=np.float32)
        self._keywords = KeywordIndex(keys)
        self._languages = np.array(list(map(language_of_keys, keys)))

    @property
    def without_vectors(self) -> int:
        return int(np.count_nonzero(~self._embedded))

    def best(self, query: Query, count: int, *, closely: bool = False) -> dict[str, float]:
        """Scores by id, best first, from 0 to 1 within this store. `closely` asks for a closer relation."""
        matched = self._keywords.match(query.keys)
        keywords, coverage = matched.scores, matched.coverage
        cosines = np.full(len(self._ids), _UNRELATED_COSINE, dtype=np.float32)
        cosines[self._embedded] = encoders.cosines(self._vectors.reshape(-1, len(query.vector)), query.vector)
        floor = _FLOOR + _FLOOR_RISE * math.log(len(self._ids)) + (_CLOSELY if closely else self._doubt(query))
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

    def _doubt(self, query: Query) -> Floats:
        """How much closer each text must come. A small store lacks most words and names, so there it means less.

        A question whose proper names are all unknown here may well be about something else. And a text in the
        question's own language gains from shared words and spelling, as a translation cannot.
        """
        names_strangers = bool(query.names) and not self._keywords.has_any(query.names)
        doubt = _UNKNOWN_NAMES * names_strangers + _SAME_LANGUAGE * (self._languages == query.language)
        return np.asarray(doubt * min(1.0, math.log(len(self._ids), _LARGE_STORE)), dtype=np.float32)
