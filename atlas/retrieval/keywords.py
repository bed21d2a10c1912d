"""Scores passages by a question's words, translated when the corpus is in another language."""

from dataclasses import dataclass

import numpy as np

from atlas.encoders import Embedder, Floats
from atlas.library import Edition
from atlas.library.search_keys import words
from atlas.retrieval.questions import is_function_word

_TRANSLATIONS = 5
_NEARLY_AS_CLOSE = 0.06
# A translation counts for nothing at the first cosine, and as the word itself at the second.
_UNRELATED, _SYNONYM = 0.70, 0.95


@dataclass(frozen=True, slots=True)
class KeywordMatch:
    """For each passage: its BM25 score, and the share of the question's idf mass that it holds."""

    scores: Floats
    coverage: Floats


def match_keywords(question: str, language: str, edition: Edition) -> KeywordMatch:
    index = edition.keywords
    translate = edition.has_vectors and language != edition.info.language
    scores, covered = np.zeros((2, index.passages), dtype=np.float32)
    own_terms = set(words(" ".join(edition.info.glossary.values())))
    mass = 0.0
    every = list(dict.fromkeys(words(question)))
    for word in [word for word in every if not is_function_word(word, language)] or every:
        found = index.scores(word)
        if translate and word.isalpha() and word not in own_terms:
            found = _as_one_word(
                [found, *(trust * index.scores(other) for other, trust in _translations(word, edition).items())]
            )
        idf = _idf(found)
        scores += found
        covered += idf * (found > 0)
        mass += idf
    return KeywordMatch(scores, covered / (mass or 1))


def _idf(scores: Floats) -> float:
    count = np.count_nonzero(scores)
    return float(np.log1p((len(scores) - count + 0.5) / (count + 0.5)))


def _as_one_word(alternatives: list[Floats]) -> Floats:
    """All get the idf of the whole group, or the rarest translation would outrank the usual one."""
    unweighted: Floats = np.max([scores / _idf(scores) for scores in alternatives], axis=0)
    return unweighted * _idf(unweighted)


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
