"""Ranks one corpus's passages for a window."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from atlas.encoders import DEFAULT_EMBEDDER, Reranker
from atlas.library import Edition
from atlas.retrieval import silence
from atlas.retrieval.candidates import POOL, Candidates, best, find_candidates, for_models
from atlas.retrieval.fragments import Fragment, fragment_at
from atlas.retrieval.phrases import bare, phrase_pattern
from atlas.retrieval.questions import Dependence, content_words, dependence
from atlas.retrieval.window import Window
from ingest import indexed_text

_LEADING = 4
_RERANKED = 14
# A passage this far behind the first stage's best almost never wins, and is not worth reading.
_CONTENDER_MARGIN = 0.35
_LOGITS_A_POINT = 6.5
_PHRASE_WORDS = 3
_PHRASE_CANDIDATES = 300


class Ranking:
    """The reranker is the slow step, so each passage is read only when needed, and once."""

    def __init__(self, window: Window, edition: Edition, pool: int = POOL) -> None:
        self.edition = edition
        leans, both = dependence(window), " ".join(window.questions)
        question = both if leans is Dependence.FULL else window.current
        self.question = for_models(question, edition)
        self.candidates = find_candidates(question, edition, pool)
        self._fused = self.candidates.fused
        if leans is Dependence.PARTIAL:
            self._fused = (self._fused + find_candidates(both, edition, pool).fused) / 2
        holders = _holding_phrase(question, edition, self.candidates)
        self._is_in_the_text = bool(holders and content_words(question))
        # A word or two is a subject and not a quotation: its other forms count as much.
        self._phrase_holders = holders if len(question.split()) >= _PHRASE_WORDS or question[0] in '"“«' else []
        self._logits: dict[int, float] = {}

    @cached_property
    def signals(self) -> silence.Signals:
        leading = best(self.candidates.fused, _LEADING)
        calibrated = self.edition.has_vectors and self.edition.info.embedder == DEFAULT_EMBEDDER
        return silence.Signals(
            reranker=max(self._read(leading)),
            coverage=float(self.candidates.keywords.coverage[leading].max()),
            cosine=float(np.nanmax(self.candidates.cosines)) if calibrated else None,
            passages=self.edition.info.passages,
        )

    @property
    def addresses_question(self) -> bool:
        return self._is_in_the_text or silence.addresses(self.signals)

    def order(self, count: int, *, read_all: bool = False) -> dict[int, float]:
        """The best passages first, with their scores. With `read_all`, the reranker has read each."""
        ordered = self._first_stage(max(count, _RERANKED))
        floor = self._fused.max() - _CONTENDER_MARGIN
        always = max(_LEADING, count if read_all else 0)
        read = [n for rank, n in enumerate(ordered) if rank < always or (rank < _RERANKED and self._fused[n] > floor)]
        logits = dict(zip(read, self._read(read), strict=True))
        # An unread passage stays behind every one that was read.
        lowest = min(logits.values())
        return _highest({number: self._score(number, logits.get(number, lowest)) for number in ordered}, count)

    def unread_order(self, count: int) -> dict[int, float]:
        """The first stage's order, without the reranker."""
        return _highest(
            {n: (n in self._phrase_holders) + float(self._fused[n]) for n in self._first_stage(count)}, count
        )

    def scored(self, numbers: Sequence[int]) -> dict[int, float]:
        """Passages found by other means, scored like the ranked ones."""
        return {n: self._score(n, logit) for n, logit in zip(numbers, self._read(numbers), strict=True)}

    def fragments(self, scores: Mapping[int, float]) -> list[Fragment]:
        return [fragment_at(self.edition, number, score, self._parts(number)) for number, score in scores.items()]

    def _first_stage(self, count: int) -> list[int]:
        # The cosine only breaks ties: past the pool's end every fused score is zero.
        fused = best(self._fused + 1e-4 * np.nan_to_num(self.candidates.cosines), count)
        return list(dict.fromkeys([*self._phrase_holders, *fused]))

    def _score(self, number: int, logit: float) -> float:
        """From 0 to 1, and 1 more for holding the question word for word."""
        blended = logit + _LOGITS_A_POINT * (float(self._fused[number]) - 1)
        return (number in self._phrase_holders) + 1 / (1 + math.exp(-blended / 3))

    def _parts(self, number: int) -> dict[str, float]:
        parts = {
            "keywords": self.candidates.keywords.scores[number],
            "vector": self.candidates.cosines[number],
            "reranker": self._logits.get(number),
        }
        return {name: float(value) for name, value in parts.items() if value is not None and not math.isnan(value)}

    def _read(self, numbers: Sequence[int]) -> list[float]:
        if unread := [number for number in numbers if number not in self._logits]:
            texts = self.edition.texts
            inputs = [indexed_text(passage.heading, texts.text_of(passage)) for passage in map(texts.passage, unread)]
            self._logits.update(zip(unread, map(float, Reranker().score(self.question, inputs)), strict=True))
        return [self._logits[number] for number in numbers]


def _highest(scores: Mapping[int, float], count: int) -> dict[int, float]:
    return dict(sorted(scores.items(), key=lambda pair: -pair[1])[:count])


def _holding_phrase(question: str, edition: Edition, candidates: Candidates) -> list[int]:
    """Passages that hold the question word for word."""
    phrase = bare(question) or question
    keywords = candidates.keywords
    has_every_word = keywords.coverage > 0.999
    pattern = re.compile(phrase_pattern(phrase), re.IGNORECASE)
    return [
        number
        for number in best(keywords.scores * has_every_word, min(_PHRASE_CANDIDATES, int(has_every_word.sum())) or 1)
        if pattern.search(edition.texts.text_of(edition.texts.passage(number)))
    ][:_RERANKED]
