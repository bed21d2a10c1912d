"""Whether a corpus touches a question at all, and how sure the first passage is."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from atlas.encoders import COSINE_SCALE, DEFAULT_EMBEDDER
from atlas.retrieval.candidates import Candidates
from atlas.retrieval.query_terms import keyness, unknown_share
from atlas.retrieval.weights import Column, Features, Signals, Weights
from ingest.language import words

Confidence = Literal["firm", "doubtful"]

_LEADING = 5
# Below this size a corpus is judged as if it had it, or a short file would answer too readily.
_SMALLEST_CORPUS = 100
USUAL_COSINE = 0.7
_KNOWN = 0.9
_SAME_QUESTION = 0.88
# In log odds. The one passage that comes near a stray question leads all the others, and would look sure.
_BARELY_TOUCHES = 1.5


def judge(signals: Signals, weights: Weights) -> Confidence | None:
    """None is silence."""
    touches = float((weights.touches if "cosine" in signals else weights.touches_without_cosines)(signals))
    if touches <= 0:
        return None
    is_firm = touches > _BARELY_TOUCHES and weights.firm({**signals, "touches": min(touches, 3)}) > 0
    return "firm" if is_firm else "doubtful"


def is_titled_by_the_question(candidates: Candidates, row: int) -> bool:
    """Its section's heading asks the same. The book's own answer is sure, however many other passages are close."""
    headings = candidates.scope.edition.headings
    return bool(candidates.whole.headings[headings.of[candidates.numbers[row]]] >= _SAME_QUESTION)


def best_confidence(confidences: Iterable[Confidence | None]) -> Confidence | None:
    given = set(confidences)
    return "firm" if "firm" in given else "doubtful" if "doubtful" in given else None


def question_signals(
    candidates: Candidates, features: Features, unplanned: Column, logits: Column, first: int
) -> Signals:
    """`logits` put the row `first` first. `unplanned` rank the candidates by the user's own words.

    Only those say whether the corpus touches the question, so that a plan cannot make it answerable.
    """
    query, whole, own, info = candidates.query, candidates.whole, candidates.own, candidates.scope.edition.info
    leading = np.argsort(-unplanned, kind="stable")[:_LEADING]
    numbers, reranker = candidates.numbers, features["reranker"]
    rivals = np.delete(logits, first)
    size = np.log(max(candidates.scope.size, _SMALLEST_CORPUS) / _SMALLEST_CORPUS)
    names = {word for written in query.question.split()[1:] if written[:1].isupper() for word in words(written)}
    signals = {
        "reranker": reranker.max(),
        "leading_reranker": reranker[leading].mean(),
        "coverage": whole.match.coverage[numbers[leading]].max(),
        "own_coverage": own.match.coverage[numbers[leading]].max(),
        "unknown_words": unknown_share(own.keywords),
        "bm25": features["bm25"].max(),
        "keyness": keyness(own.keywords, query.language, candidates.scope.edition),
        "keywords": np.log1p(len(own.keywords)),
        "unknown_name": any(term.word in names and term.trust < _KNOWN for term in own.keywords),
        "size": size,
        "is_translated": query.language != info.language,
        "size_if_translated": size / 5 * (query.language != info.language),
        "leans": bool(query.context),
        "first_logit": logits[first],
        "first_lead": np.clip(logits[first] - np.logaddexp.reduce(rivals, initial=-np.inf), -4, 4),
        "first_reranker": reranker[first],
        "first_coverage": whole.match.coverage[numbers[first]],
    }
    if whole.nearest and info.embedder == DEFAULT_EMBEDDER:
        signals |= {
            "cosine": COSINE_SCALE * (candidates.cosines(whole)[leading].max() - USUAL_COSINE),
            "heading_cosine": COSINE_SCALE * (own.headings.max() - USUAL_COSINE),
            "mean_heading_cosine": COSINE_SCALE * (own.headings.mean() - USUAL_COSINE),
            "mean_cosine": COSINE_SCALE * (np.mean(list(whole.nearest.values())) - USUAL_COSINE),
            "own_cosine": COSINE_SCALE * (candidates.cosines(own)[leading].max() - USUAL_COSINE),
        }
    return {name: float(value) for name, value in signals.items()}
