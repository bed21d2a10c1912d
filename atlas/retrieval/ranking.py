"""Ranks one corpus's passages for a window."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress, islice

from atlas.encoders import DEFAULT_EMBEDDER, Reranker
from atlas.library import Edition, Scope
from atlas.retrieval import silence
from atlas.retrieval.candidates import POOL, Candidates, Scores, best, find_candidates, for_models, highest, mixed
from atlas.retrieval.documents import FEW_DOCUMENTS, by_document
from atlas.retrieval.fragments import Fragment, fragment_at
from atlas.retrieval.phrases import bare, phrase_pattern
from atlas.retrieval.questions import Dependence, content_words, dependence
from atlas.retrieval.window import Window
from ingest import indexed_text

_LEADING = 4
_RERANKED = 14
# A passage this far behind the first stage's best almost never wins, and is not worth reading.
_CONTENDER_MARGIN = 0.35
_LOGITS_A_POINT = 8
_PHRASE_WORDS = 3
_PHRASE_CANDIDATES = 300


class Ranking:
    """The reranker is the slow step, so each passage is read only when needed, and once."""

    def __init__(self, window: Window, scope: Scope, pool: int = POOL) -> None:
        self.scope = scope
        self.edition = edition = scope.edition
        self._window, self._pool = window, pool
        self._leans = dependence(window)
        question = " ".join(window.questions) if self._leans is Dependence.FULL else window.current
        self.question = for_models(question, edition)
        self.candidates = find_candidates(question, scope, pool)
        self._fused = self._with_previous() if self._leans is Dependence.PARTIAL else self.candidates.fused
        holders = _holding_phrase(question, edition, self.candidates)
        self._is_in_the_text = bool(holders and content_words(question))
        # A word or two is a subject and not a quotation: its other forms count as much.
        self._phrase_holders = holders if len(question.split()) >= _PHRASE_WORDS or question[0] in '"“«' else []
        self._logits: dict[int, float] = {}

    @cached_property
    def signals(self) -> silence.Signals:
        leading = list(self.candidates.fused)[:_LEADING]
        calibrated = self.candidates.cosines and self.edition.info.embedder == DEFAULT_EMBEDDER
        return silence.Signals(
            reranker=max(self._read(leading)),
            coverage=float(self.candidates.keywords.coverage[leading].max()),
            cosine=max(self.candidates.cosines.values()) if calibrated else None,
            passages=self.scope.size,
        )

    @property
    def addresses_question(self) -> bool:
        return self._is_in_the_text or silence.addresses(self.signals)

    def order(self, count: int, *, read_all: bool = False) -> dict[int, float]:
        """The best passages first, with their scores. With `read_all`, the reranker has read each."""
        # A question that finds nothing alone may lean on the one before with no word to show it.
        is_adrift = self._window.previous and self._leans is Dependence.NONE and not self.addresses_question
        fused = self._with_previous() if is_adrift else self._fused
        ordered = self._first_stage(fused, max(count, POOL))
        floor = max(fused.values()) - _CONTENDER_MARGIN
        always = max(_LEADING, count if read_all else 0)
        read = [n for rank, n in enumerate(ordered) if rank < always or (rank < _RERANKED and fused.get(n, 0) > floor)]
        logits = dict(zip(read, self._read(read), strict=True))
        # An unread passage is taken to be as poor as the poorest that was read.
        lowest = min(logits.values())
        blended = {n: _blended(logits.get(n, lowest), fused.get(n, 0)) for n in (read if read_all else ordered)}
        if self.edition.info.documents > FEW_DOCUMENTS:
            blended = self._by_document(blended, highest(fused, POOL))
        return highest({number: self._score(number, logit) for number, logit in blended.items()}, count)

    def unread_order(self, count: int) -> dict[int, float]:
        """The first stage's order, without the reranker."""
        first = self._first_stage(self._fused, count)
        return highest({n: (n in self._phrase_holders) + self._fused.get(n, 0) for n in first}, count)

    def scored(self, numbers: Sequence[int]) -> dict[int, float]:
        """Passages found by other means, scored like the ranked ones."""
        logits = zip(numbers, self._read(numbers), strict=True)
        return {n: self._score(n, _blended(logit, self._fused.get(n, 0))) for n, logit in logits}

    def fragments(self, scores: Mapping[int, float]) -> list[Fragment]:
        return [fragment_at(self.edition, number, score, self._parts(number)) for number, score in scores.items()]

    def _with_previous(self) -> Scores:
        both = find_candidates(" ".join(self._window.questions), self.scope, self._pool)
        return mixed((0.5, self.candidates.fused), (0.5, both.fused))

    def _first_stage(self, fused: Scores, count: int) -> list[int]:
        return list(dict.fromkeys([*self._phrase_holders, *islice(fused, count)]))

    def _by_document(self, blended: Scores, candidates: Scores) -> Scores:
        numbers = list(candidates | blended)
        documents = (passage.document for passage in self.edition.texts.numbered(numbers))
        return by_document(blended, candidates, dict(zip(numbers, documents, strict=True)))

    def _score(self, number: int, blended: float) -> float:
        """From 0 to 1, and 1 more for holding the question word for word."""
        return (number in self._phrase_holders) + 1 / (1 + math.exp(-blended / 3))

    def _parts(self, number: int) -> dict[str, float]:
        parts = {
            "keywords": self.candidates.keywords.scores[number],
            "vector": self.candidates.cosines.get(number),
            "reranker": self._logits.get(number),
        }
        return {name: float(value) for name, value in parts.items() if value is not None}

    def _read(self, numbers: Sequence[int]) -> list[float]:
        if unread := [number for number in numbers if number not in self._logits]:
            texts = self.edition.texts
            inputs = [indexed_text(passage.heading, texts.text_of(passage)) for passage in texts.numbered(unread)]
            self._logits.update(zip(unread, map(float, Reranker().score(self.question, inputs)), strict=True))
        return [self._logits[number] for number in numbers]


def _blended(logit: float, fused: float) -> float:
    return logit + _LOGITS_A_POINT * (fused - 1)


def _holding_phrase(question: str, edition: Edition, candidates: Candidates) -> list[int]:
    """Passages that hold the question word for word."""
    phrase, texts = bare(question) or question, edition.texts
    numbers = list(best(candidates.keywords.scores * edition.keywords.with_all_of(phrase), _PHRASE_CANDIDATES))
    if not numbers:
        return []
    pattern = re.compile(phrase_pattern(phrase), re.IGNORECASE)
    found = (pattern.search(texts.text_of(passage)) for passage in texts.numbered(numbers))
    return list(islice(compress(numbers, found), _RERANKED))
