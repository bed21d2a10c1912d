"""Orders one corpus's candidates, and turns the order into fragments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from atlas.encoders import Judgement, Pair
from atlas.library import Scope
from atlas.retrieval.candidates import Candidates
from atlas.retrieval.features import asks_for_a_list
from atlas.retrieval.fragments import Fragment, fragment_at
from atlas.retrieval.judging import Confidence
from atlas.retrieval.lists import with_its_list
from atlas.retrieval.questions import Query
from atlas.retrieval.weights import Column, Features, probability

# The reranker is the slow step. It reads this many passages at most, and no more characters than this.
_MOST_READ, _READING_BUDGET = 20, 12_000
_ALWAYS_READ = 6
# In log odds. A passage this far behind the best almost never wins, and is not worth reading.
_CONTENDER_MARGIN = 5.0
# A turn leaves out a passage whose score is less than this share of the first one's.
_UNRELATED = 0.004
# On the reranker's scale.
_OFF_THE_SUBJECT = -3.0
_DEEPEST = 1500


@dataclass(frozen=True, slots=True)
class Ranking:
    """One corpus's passages for one query. `scores` has the best first, and `parts` what each was made of.

    `confidence` is None where the corpus is silent, or was not judged. `answered_in` is a linked corpus that has
    taken over the passages that both have. `judgements` are the reranker's, kept for marking sentences.
    """

    query: Query
    scope: Scope
    scores: dict[int, float] = field(default_factory=dict)
    parts: dict[int, dict[str, float]] = field(default_factory=dict)
    confidence: Confidence | None = None
    candidates: Candidates | None = None
    answered_in: str | None = None
    judgements: dict[Pair, Judgement] = field(default_factory=dict)

    def fragments(self, count: int, after: Sequence[Fragment] = ()) -> list[Fragment]:
        """The best `count`, apart from those already shown."""
        return list(islice(self._fragments(list(after)), count))

    def related(self, count: int) -> list[Fragment]:
        """What a turn shows."""
        fragments = self.fragments(count) if self.confidence else []
        return [
            fragment
            for rank, fragment in enumerate(fragments)
            if fragment.score % 1 >= _UNRELATED * (fragments[0].score % 1)
            and (rank < _ALWAYS_READ or self.candidates is None or _is_on_the_subject(fragment))
        ]

    def fragment(self, number: int) -> Fragment:
        return fragment_at(
            self.scope.edition, number, self.scores.get(number, 0), self.parts.get(number, {"keywords": 0})
        )

    def _fragments(self, shown: list[Fragment]) -> Iterator[Fragment]:
        for number in chain(self.scores, self._others()):
            fragment = self.fragment(number)
            if not self.query.opens and not any(map(fragment.overlaps, shown)):
                fragment = with_its_list(fragment, self.scope, shown, from_an_item=asks_for_a_list(self.query))
            if not any(map(fragment.overlaps, shown)):
                shown.append(fragment)
                yield fragment

    def _others(self) -> Iterator[int]:
        """Past the candidates, the order is that of the vectors."""
        if self.candidates and len(self.scores) < self.scope.size:
            scope, vector = self.scope, self.candidates.whole.vector
            everything = scope.passages or range(scope.size)
            nearest = everything if vector is None else scope.edition.vectors.nearest(vector, _DEEPEST, scope.passages)
            yield from (number for number in nearest if number not in self.scores)


def shortlist(candidates: Candidates, logits: Column) -> list[int]:
    """The rows that the reranker is to read. They do not depend on how many fragments are wanted."""
    order = np.array(order_of(candidates, logits)[:_MOST_READ])
    spent = np.cumsum([len(candidates.texts[row]) for row in order])
    contends = (logits[order] >= logits.max() - _CONTENDER_MARGIN) & (spent <= _READING_BUDGET)
    return list(order[contends | (np.arange(len(order)) < _ALWAYS_READ)].tolist())


def unread_last(logits: Column, read: Sequence[int]) -> Column:
    """No passage is put above one that the reranker has read on the strength of a guess."""
    unread = ~np.isin(np.arange(len(logits)), read)
    excess = logits[unread].max(initial=-np.inf) - logits[list(read)].min()
    return np.asarray(logits - unread * max(0.0, excess + 1e-3))


def order_of(candidates: Candidates, logits: Column) -> list[int]:
    return list(np.lexsort((-logits, ~_quoted(candidates))).tolist())


def ranked(
    candidates: Candidates, features: Features, logits: Column, read: Sequence[int], confidence: Confidence | None
) -> Ranking:
    """A score is the chance that the passage answers, and 1 more if it holds the question word for word."""
    scores = np.minimum(probability(logits), 0.9999) + _quoted(candidates)
    columns: Mapping[str, Sequence[float]] = {
        "keywords": candidates.whole.match.scores[candidates.numbers].tolist(),
        **({"vector": candidates.cosines(candidates.whole).tolist()} if candidates.whole.nearest else {}),
    }
    numbers = candidates.numbers.tolist()
    parts = {number: {name: column[row] for name, column in columns.items()} for row, number in enumerate(numbers)}
    for row in read:
        parts[numbers[row]]["reranker"] = float(features["reranker"][row])
    in_order = {numbers[row]: float(scores[row]) for row in order_of(candidates, logits)}
    return Ranking(candidates.query, candidates.scope, in_order, parts, confidence, candidates)


def opened(query: Query, scope: Scope) -> Ranking:
    """A place that was asked for by name is shown from its start."""
    numbers = range(scope.size) if scope.passages is None else scope.passages
    return Ranking(query, scope, dict.fromkeys(numbers, 1.0), confidence="firm")


def _is_on_the_subject(fragment: Fragment) -> bool:
    """A short book runs out of related passages before a long answer is full, and its scores do not show where."""
    return fragment.scores["keywords"] > 0 or fragment.scores.get("reranker", -np.inf) > _OFF_THE_SUBJECT


def _quoted(candidates: Candidates) -> NDArray[np.bool_]:
    return np.isin(candidates.numbers, candidates.verbatim if candidates.query.phrase else [])
