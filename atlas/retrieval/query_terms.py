"""A question's words as a corpus has them: translated, when it is in another language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from atlas.library import Edition
from atlas.library.bm25 import Postings, any_of, idf
from ingest.language import content_words, is_function_word, search_keys, word_frequency, words

_LATIN = re.compile("[a-z]")
_TRANSLATIONS = 5
_NEARLY_AS_CLOSE = 0.06
# A translation counts for nothing at the first cosine, and as the word itself at the second.
_UNRELATED, _SYNONYM = 0.70, 0.95


@dataclass(frozen=True, slots=True)
class QueryTerm:
    """`stems` are the word's own and its translations', each with a trust from 0 to 1.

    `trust` is the highest among those that the corpus has.
    """

    word: str
    stems: dict[str, float]
    postings: Postings
    idf: float
    trust: float


def terms_of(text: str, language: str, edition: Edition) -> list[QueryTerm]:
    index, own_language = edition.keywords, edition.info.language
    asked = list(dict.fromkeys(content_words(text, language) or words(text)))
    own_terms = set(words(" ".join(edition.nomenclature.glossary.values())))
    is_foreign = edition.has_vectors and language != own_language
    # A word in another script that the book itself has, such as λόγος, is asked for as it stands.
    own_terms |= {word for word in asked if not _LATIN.search(word) and len(index.postings(word).holders)}
    translations = translations_of([w for w in asked if is_foreign and w.isalpha() and w not in own_terms], edition)
    keywords = []
    for word in asked:
        trusts = {**translations.get(word, {}), word: 1.0}
        stems = {stem: trust for form, trust in trusts.items() for stem in search_keys(form, own_language)}
        alternatives = [(index.postings(form), trust) for form, trust in trusts.items()]
        if not word_frequency(word, language) and (cognate := index.cognate(word, language)):
            stems[cognate] = 1.0
            alternatives.append((index.postings_of_key(cognate), 1.0))
        postings = any_of(alternatives, index.passages)
        most_trusted = max((trust for found, trust in alternatives if len(found.holders)), default=0.0)
        keywords.append(QueryTerm(word, stems, postings, idf(len(postings.holders), index.passages), most_trusted))
    return keywords


def coverage(keywords: Sequence[QueryTerm], text: str, language: str) -> float:
    """The share of the keywords' idf mass that a short text holds."""
    stems = _stems(text, language)
    held = (keyword.idf for keyword in keywords if not stems.isdisjoint(keyword.stems))
    return sum(held) / (sum(keyword.idf for keyword in keywords) or 1)


@lru_cache(maxsize=10_000)
def _stems(text: str, language: str) -> frozenset[str]:
    return frozenset(stem for word in words(text) for stem in search_keys(word, language))


def unknown_share(keywords: Sequence[QueryTerm]) -> float:
    """How much of the question the corpus has no word for. A doubtful translation counts in part."""
    return sum(1 - keyword.trust for keyword in keywords) / (len(keywords) or 1)


def translations_of(foreign: list[str], edition: Edition) -> dict[str, dict[str, float]]:
    """Several for each word, since one word's vector is a rough guide: oración is orations, then prayer."""
    translations = {}
    vectors = edition.embedder.embed_passages(foreign) if foreign else ()
    for word, vector in zip(foreign, vectors, strict=True):
        nearest = edition.vocabulary.nearest(vector, 2 * _TRANSLATIONS).items()
        candidates = [pair for pair in nearest if not is_function_word(pair[0], edition.info.language)]
        translations[word] = {
            translation: min(1, (cosine - _UNRELATED) / (_SYNONYM - _UNRELATED))
            for translation, cosine in candidates[:_TRANSLATIONS]
            if cosine > max(_UNRELATED, candidates[0][1] - _NEARLY_AS_CLOSE)
        }
    return translations
