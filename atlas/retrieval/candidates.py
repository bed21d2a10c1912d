"""The first stage: keywords and vectors, fused."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from atlas.encoders import Embedder, Floats
from atlas.library import Edition, Scope
from atlas.retrieval.glossary import with_own_terms
from atlas.retrieval.keywords import KeywordMatch, match_keywords
from atlas.retrieval.questions import as_question, question_language

POOL = 100
_KEYWORD_WEIGHT = 0.5
_COVERAGE_WEIGHT = 0.3

Scores = dict[int, float]


@dataclass(frozen=True, slots=True)
class Candidates:
    """`fused` and `cosines` hold only the passages in the pool, best first."""

    fused: Scores
    keywords: KeywordMatch
    cosines: Scores


def find_candidates(question: str, scope: Scope, pool: int = POOL) -> Candidates:
    """A weighted sum, in which keywords count by how much of the question one passage holds.

    So they fade out when the words do not match, where rank fusion would let noise in.
    """
    edition = scope.edition
    keywords = match_keywords(with_own_terms(question, edition.info.glossary), question_language(question), scope)
    by_keyword = best(keywords.scores, pool)
    if not edition.has_vectors:
        # A search never comes back empty, so the opening passages fill the places left.
        opening = dict.fromkeys(islice(scope.passages or range(scope.size), pool), 0.0)
        return Candidates(mixed((1, _stretched(by_keyword, 0)), (0, opening)), keywords, {})
    vector = Embedder(edition.info.embedder).embed_question(for_models(question, edition))
    cosines = edition.vectors.nearest(vector, pool, scope.passages)
    most_covered = float(keywords.coverage.max())
    weight = _KEYWORD_WEIGHT * most_covered**0.5
    # Passages with none of the words score zero, and belong to a pool that matches do not fill.
    floor = 0 if len(by_keyword) < min(POOL, scope.size) else None
    # BM25 rewards one word repeated, and this the holding of all of them.
    lacking = {number: most_covered - float(keywords.coverage[number]) for number in cosines | by_keyword}
    fused = mixed(
        (1 - weight, _stretched(cosines)), (weight, _stretched(by_keyword, floor)), (-_COVERAGE_WEIGHT, lacking)
    )
    return Candidates(fused, keywords, cosines)


def for_models(question: str, edition: Edition) -> str:
    """The question as the embedder and the reranker read it."""
    return with_own_terms(as_question(question), edition.info.glossary)


def best(scores: Floats, count: int) -> Scores:
    """The highest of the scores above zero, by passage; ties go to the earlier one."""
    scoring = np.flatnonzero(scores > 0)
    if len(scoring) > count:
        scoring = scoring[scores[scoring] >= np.partition(scores[scoring], -count)[-count]]
    ordered = scoring[np.argsort(-scores[scoring], kind="stable")[:count]]
    return dict(zip(ordered.tolist(), scores[ordered].tolist(), strict=True))


def mixed(*parts: tuple[float, Scores]) -> Scores:
    """The weighted sum, best first; ties keep the order in which the parts name them."""
    total: Scores = {}
    for weight, scores in parts:
        for number, score in scores.items():
            total[number] = total.get(number, 0) + weight * score
    return highest(total)


def highest(scores: Scores, count: int | None = None) -> Scores:
    return dict(sorted(scores.items(), key=lambda pair: -pair[1])[:count])


def _stretched(scores: Scores, floor: float | None = None) -> Scores:
    """From 0 for the pool's last to 1 for its first, however many more were asked for."""
    pool = list(scores.values())[:POOL] or [0.0]
    low = pool[-1] if floor is None else floor
    return {number: max(0.0, (score - low) / (pool[0] - low or 1)) for number, score in scores.items()}
