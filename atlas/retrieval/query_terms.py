"""A question's words as a corpus has them: translated, when it is in another language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log10

import numpy as np

from atlas.encoders import COSINE_SCALE, Floats
from atlas.library import Edition
from atlas.library.bm25 import Postings, any_of, idf
from ingest.language import content_words, is_function_word, search_keys, word_frequency, words

_LATIN = re.compile("[a-z]")
_CONSIDERED, _TRANSLATIONS = 50, 5
_LEAST_TRUST = 0.1
# The Zipf frequency of a word that is too rare to be listed.
_RARE = 2.5
_MOST_KEYNESS = 2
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


def terms_of(text: str, language: str, edition: Edition, vector: Floats | None) -> list[QueryTerm]:
    """`vector` is the text's own, if the edition has vectors."""
    index, own_language = edition.keywords, edition.info.language
    asked = list(dict.fromkeys(content_words(text, language) or words(text)))
    own_terms = set(words(" ".join(edition.nomenclature.glossary.values())))
    is_foreign = edition.has_vectors and language != own_language
    # A word in another script that the book itself has, such as λόγος, is asked for as it stands.
    own_terms |= {word for word in asked if not _LATIN.search(word) and len(index.postings(word).holders)}
    foreign = [word for word in asked if is_foreign and word.isalpha() and word not in own_terms]
    translations = translations_of(foreign, edition, vector)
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


def keyness(keywords: Sequence[QueryTerm], language: str, edition: Edition) -> float:
    """How much more the corpus uses the question's most telling word than the language does, in powers of ten."""

    def of(keyword: QueryTerm) -> float:
        in_the_corpus = 9 + log10((len(keyword.postings.holders) + 0.5) / max(1, edition.info.words))
        in_the_language = max(_RARE, word_frequency(keyword.word, language))
        return keyword.trust * float(np.clip(in_the_corpus - in_the_language, -_MOST_KEYNESS, _MOST_KEYNESS))

    return max(map(of, keywords), default=0.0)


def translations_of(foreign: list[str], edition: Edition, context: Floats | None = None) -> dict[str, dict[str, float]]:
    """Several for each word, the likeliest first. `context` is the vector of the question that the words are from.

    One word's vector is a rough guide that spelling misleads: virgen is nearest to virulent. So a translation is also
    likelier for being close to the question, and for being a usual word.
    """
    translations, language = {}, edition.info.language
    vectors = edition.embedder.embed_passages(foreign) if foreign else ()
    for word, vector in zip(foreign, vectors, strict=True):
        nearest = edition.vocabulary.nearest(vector, _CONSIDERED)
        near = [candidate for candidate in nearest if not is_function_word(candidate, language)] or list(nearest)
        own = np.array([nearest[candidate] for candidate in near])
        in_context = edition.vocabulary.cosines(near, vector if context is None else context)
        logits = COSINE_SCALE * (own + in_context) + [max(_RARE, word_frequency(one, language)) for one in near]
        trusts = np.exp((logits - logits.max()) / 2) * np.minimum(1, (own - _UNRELATED) / (_SYNONYM - _UNRELATED))
        likeliest = np.argsort(-logits, kind="stable")[:_TRANSLATIONS]
        translations[word] = {near[row]: float(trusts[row]) for row in likeliest if trusts[row] > _LEAST_TRUST}
    return translations
