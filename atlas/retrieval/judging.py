"""The verdict: whether each corpus is firm, doubtful or silent. It is decided here, once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from atlas.retrieval.profile import Weights
from atlas.retrieval.query_terms import PLAINLY
from atlas.retrieval.ranking import Ranking

Confidence = Literal["firm", "doubtful"]


@dataclass(frozen=True, slots=True)
class Assessment:
    """`corpora` has those that are not silent, in the order of their first passages. A linked copy comes last."""

    corpora: dict[str, Confidence]

    @property
    def confidence(self) -> Confidence | None:
        """The turn's is about the passage that comes first."""
        return next(iter(self.corpora.values()), None)


def judge(rankings: Sequence[Ranking], weights: Weights) -> Assessment:
    speaking = sorted(filter(speaks, rankings), key=lambda one: one.precedence(one.ranked[0].score), reverse=True)
    corpora: dict[str, Confidence] = {
        one.query.corpus: "firm" if one.ranked[0].score >= weights.firm_chance else "doubtful" for one in speaking
    }
    for ranking in rankings:
        if ranking.answered_in in corpora:
            corpora.setdefault(ranking.query.corpus, corpora[ranking.answered_in])
    return Assessment(corpora)


def speaks(ranking: Ranking, bar: float = 0.5) -> bool:
    return bool(ranking.ranked) and (ranking.on_topic > bar or ranking.ranked[0].is_quoted or _uses_its_words(ranking))


def _uses_its_words(ranking: Ranking) -> bool:
    """A wrong silence is worse than a doubtful answer: a book that has all the words together is never silent."""
    if not ranking.candidates:
        return False
    search, numbers = ranking.candidates.whole, ranking.candidates.numbers
    held = [keyword.held[numbers] >= PLAINLY for keyword in search.keywords]
    return bool(held) and bool(np.all(held, axis=0).any())
