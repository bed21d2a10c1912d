"""Scores passages by a question's words, translated when the corpus is in another language."""

import math
from dataclasses import dataclass

import numpy as np

from atlas.encoders import Embedder, Floats
from atlas.library import Edition, Scope
from atlas.library.keywords import Postings
from atlas.library.search_keys import words
from atlas.retrieval.questions import content_words, is_function_word

_TRANSLATIONS = 5
_NEARLY_AS_CLOSE = 0.06
# A translation counts for nothing at the first cosine, and as the word itself at the second.
_UNRELATED, _SYNONYM = 0.70, 0.95


@dataclass(frozen=True, slots=True)
class KeywordMatch:
    """For each passage: its BM25 score, and the share of the question's idf mass that it holds."""

    scores: Floats
    coverage: Floats


def match_keywords(question: str, language: str, scope: Scope) -> KeywordMatch:
    edition = scope.edition
    index = edition.keywords
    translate = edition.has_vectors and language != edition.info.language
    scores, covered = np.zeros((2, index.passages), dtype=np.float32)
    own_terms = set(words(" ".join(edition.info.glossary.values())))
    mass = 0.0
    for word in content_words(question, language) or dict.fromkeys(words(question)):
        found = index.postings(word)
        if translate and word.isalpha() and word not in own_terms:
            others = [(index.postings(other), trust) for other, trust in _translations(word, edition).items()]
            found = _as_one_word([(found, 1.0), *others], index.passages)
        idf = _idf(found, index.passages)
        scores[found.passages] += found.scores
        covered[found.passages] += idf
        mass += idf
    if scope.passages is not None:
        inside = np.zeros(index.passages, dtype=bool)
        inside[scope.passages] = True
        scores, covered = scores * inside, covered * inside
    return KeywordMatch(scores, covered / (mass or 1))


def _idf(word: Postings, passages: int) -> float:
    return math.log1p((passages - len(word.passages) + 0.5) / (len(word.passages) + 0.5))


def _as_one_word(alternatives: list[tuple[Postings, float]], passages: int) -> Postings:
    """All get the idf of the whole group, or the rarest translation would outrank the usual one."""
    unweighted = np.zeros(passages, dtype=np.float32)
    for word, trust in alternatives:
        unweighted[word.passages] = np.maximum(unweighted[word.passages], trust * word.scores / _idf(word, passages))
    holders = np.flatnonzero(unweighted > 0)
    group = Postings(holders, unweighted[holders])
    return Postings(holders, group.scores * _idf(group, passages))


def _translations(word: str, edition: Edition) -> dict[str, float]:
    """Several are kept, since one word's vector is a rough guide: oración is orations, then prayer."""
    vector = Embedder(edition.info.embedder).embed_passages([word])[0]
    nearest = edition.vocabulary.nearest(vector, 2 * _TRANSLATIONS)
    candidates = [pair for pair in nearest.items() if not is_function_word(pair[0], edition.info.language)]
    return {
        translation: min(1, (cosine - _UNRELATED) / (_SYNONYM - _UNRELATED))
        for translation, cosine in candidates[:_TRANSLATIONS]
        if cosine > max(_UNRELATED, candidates[0][1] - _NEARLY_AS_CLOSE)
    }
