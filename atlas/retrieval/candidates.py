"""The first stage: keywords and vectors, fused."""

from dataclasses import dataclass

import numpy as np

from atlas.encoders import Embedder, Floats
from atlas.library import Edition
from atlas.retrieval.glossary import with_own_terms
from atlas.retrieval.keywords import KeywordMatch, match_keywords
from atlas.retrieval.questions import as_question, question_language

POOL = 100
_KEYWORD_WEIGHT = 0.65


@dataclass(frozen=True, slots=True)
class Candidates:
    """One value a passage in each array. A cosine is NaN where it was not looked up."""

    fused: Floats
    keywords: KeywordMatch
    cosines: Floats


def find_candidates(question: str, edition: Edition, pool: int = POOL) -> Candidates:
    """A weighted sum, in which keywords count by how much of the question one passage holds.

    So they fade out when the words do not match, where rank fusion would let noise in.
    """
    glossed = with_own_terms(question, edition.info.glossary)
    keywords = match_keywords(glossed, question_language(question), edition)
    cosines = np.full_like(keywords.scores, np.nan)
    if not edition.has_vectors:
        return Candidates(_stretched(keywords.scores), keywords, cosines)
    vector = Embedder(edition.info.embedder).embed_question(for_models(question, edition))
    nearest = edition.vectors.nearest(vector, pool)
    cosines[list(nearest)] = list(nearest.values())
    weight = _KEYWORD_WEIGHT * float(keywords.coverage.max())
    return Candidates(weight * _stretched(keywords.scores) + (1 - weight) * _stretched(cosines), keywords, cosines)


def for_models(question: str, edition: Edition) -> str:
    """The question as the embedder and the reranker read it."""
    return with_own_terms(as_question(question), edition.info.glossary)


def best(scores: Floats, count: int) -> list[int]:
    """The passages with the highest scores; ties go to the earlier one, and NaN comes last."""
    ordered = np.nan_to_num(-scores, nan=np.inf)
    count = min(count, len(ordered))
    contenders = np.flatnonzero(ordered <= np.partition(ordered, count - 1)[count - 1])
    return list(map(int, contenders[np.argsort(ordered[contenders], kind="stable")[:count]]))


def _stretched(scores: Floats) -> Floats:
    """From 0 for the pool's last to 1 for its first."""
    pool = scores[best(scores, POOL)]
    low, high = np.nanmin(pool), np.nanmax(pool)
    return np.nan_to_num((scores - low) / (high - low or 1)).clip(0).astype(np.float32)
