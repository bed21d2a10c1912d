"""Scores each sentence of a fragment, so that the one that answers can be marked."""

from collections.abc import Sequence

import numpy as np

from atlas.encoders import Reranker
from atlas.retrieval.candidates import is_apparatus
from atlas.retrieval.features import asks_for_a_list, has_kind_asked_for
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.query_terms import coverage
from atlas.retrieval.ranking import Ranking
from atlas.retrieval.weights import Features, Linear
from ingest.drafts import SECTION_SEPARATOR

_NEVER, _LEAD_IN = -20.0, 10.0


def mark(ranking: Ranking, fragments: Sequence[Fragment], reranker: Reranker, weights: Linear) -> list[Fragment]:
    marked = []
    for fragment, features in zip(fragments, sentence_features(ranking, fragments, reranker), strict=True):
        logits = np.where(features["is_apparatus"], _NEVER, weights(features))
        if asks_for_a_list(ranking.query):  # The answer is then the list, which its lead-in brings with it.
            logits += _LEAD_IN * np.array([fragment.text_of(sentence).endswith(":") for sentence in fragment.sentences])
        scores = logits.round(2).tolist()
        sentences = [s.model_copy(update={"score": score}) for s, score in zip(fragment.sentences, scores, strict=True)]
        marked.append(fragment.model_copy(update={"sentences": sentences}))
    return marked


def sentence_features(ranking: Ranking, fragments: Sequence[Fragment], reranker: Reranker) -> list[Features]:
    """The reranker is given all the sentences at once, which keeps every core busy."""
    texts = [[fragment.text_of(sentence) for sentence in fragment.sentences] for fragment in fragments]
    pairs = [
        [(_question(ranking, fragment), text) for text in own] for fragment, own in zip(fragments, texts, strict=True)
    ]
    unread = list(dict.fromkeys(pair for own in pairs for pair in own if not is_apparatus(pair[1])))
    logits = dict(zip(unread, reranker.score_pairs(unread).tolist(), strict=True))
    return [
        _measure(ranking, own, [logits.get(pair, _NEVER) for pair in asked])
        for own, asked in zip(texts, pairs, strict=True)
    ]


def _question(ranking: Ranking, fragment: Fragment) -> str:
    """A place that was opened has no question, so its sentences are measured against its heading."""
    heading = fragment.section.rpartition(SECTION_SEPARATOR)[2] or fragment.title
    return heading if ranking.query.opens else ranking.query.texts[0]


def _measure(ranking: Ranking, texts: list[str], logits: list[float]) -> Features:
    language = ranking.scope.edition.info.language
    keywords = ranking.candidates.own.keywords if ranking.candidates else []
    covered = np.array([coverage(keywords, text, language) for text in texts])
    columns = {
        "reranker": logits,
        "coverage": covered,
        "coverage_before": np.append(0, covered[:-1]),
        "is_question": [text.rstrip("\"”»’'").endswith("?") for text in texts],
        "length": np.log([len(text) / 100 for text in texts]),
        "kind_asked_for": has_kind_asked_for(ranking.query, texts, language),
        "is_apparatus": list(map(is_apparatus, texts)),
    }
    return {name: np.asarray(column, dtype=np.float64) for name, column in columns.items()}
