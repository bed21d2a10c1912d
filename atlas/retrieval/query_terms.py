"""A question's keywords, each with the passages that have one of the book's words for it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log10

import numpy as np

from atlas.encoders import Floats
from atlas.library import Edition
from atlas.library.bm25 import idf
from atlas.retrieval.book_words import Trusts, book_words
from atlas.retrieval.questions.grammar import grammar_of, without
from atlas.retrieval.questions.lexicon import translations
from ingest.language import content_words, fold_accents, language_of, search_keys, word_frequency, words

# The trust of a word that the book has as it was asked, or as one of its first translations.
PLAINLY = 0.8
# The Zipf frequency of a word that is too rare to be listed.
_RARE = 2.5
# With a capital, a word that is rarer than this is a name and nothing else.
_ONLY_A_NAME = 1.5
_MOST_KEYNESS = 2


@dataclass(frozen=True, slots=True)
class QueryTerm:
    """`forms` are the book's words for it, and `name` is how the book mostly spells it, if it is a name.

    For each passage, `held` is the trust of the best form that it has, and `frequencies` its BM25 score before the idf.
    """

    word: str
    forms: Trusts
    name: str | None
    stems: frozenset[str]
    held: Floats
    frequencies: Floats
    idf: float

    @property
    def trust(self) -> float:
        return max(self.forms.values(), default=0.0)


def terms_of(
    text: str, language: str, edition: Edition, *, widely: bool = False, left_out: Collection[str] = ()
) -> list[QueryTerm]:
    glossed = set(words(" ".join(edition.nomenclature.glossary.values())))
    # With no capitals at all, any word that has no article may be a name.
    unsure = without(rf"\b{grammar_of(language).terms.article} \w+", text) if text.islower() else ""
    capitalised = set(words(" ".join(re.findall(r"(?<![¿¡])\b[^\W\da-zà-ÿ]\w+", text))))
    # The question before may have been asked in the other language.
    *earlier, last = re.split(r"(?<=\?) ", text)
    parts = [*((part, language_of(part)) for part in earlier), (last, language)]
    asked = {word: own for part, own in parts for word in content_words(part, own)}
    found = []
    for word, own in (asked or dict.fromkeys(words(text), language)).items():
        # The glossary's word is the very one that the book uses.
        is_glossed, name = word in glossed, None
        forms = book_words(
            word, edition.info.language if is_glossed else own, edition, widely=widely and not is_glossed
        )
        if not is_glossed and (word in capitalised or word in words(unsure) or not word_frequency(word, own)):
            forms, name = _as_a_name(word, forms, own, edition, is_capitalised=word in capitalised)
        found.append(_term(word, {form: trust for form, trust in forms.items() if form not in left_out}, name, edition))
    return found


def _term(word: str, forms: Trusts, name: str | None, edition: Edition) -> QueryTerm:
    index = edition.keywords
    held, frequencies = np.zeros((2, index.passages), dtype=np.float32)
    for form, trust in forms.items():
        found = index.postings_of_all(words(form))
        held[found.holders] = np.maximum(held[found.holders], trust)
        frequencies[found.holders] = np.maximum(frequencies[found.holders], trust * found.frequencies)
    stems = frozenset(stem for form in forms for stem in _stems(form, edition.info.language))
    # The forms share one idf, or the rarest would outrank the usual one.
    holders = float(held.sum() / (held.max() or 1))
    return QueryTerm(word, forms, name, stems, held, frequencies, idf(round(holders), index.passages))


def _as_a_name(
    word: str, forms: Trusts, language: str, edition: Edition, *, is_capitalised: bool
) -> tuple[Trusts, str | None]:
    """A word that the book has, or that translates, keeps its forms and only gains spellings that sound the same."""
    spellings, alike = edition.proper_names.spellings(word)
    # Temán is no form of temer, and Naamán does not mean "name".
    is_only_a_name = is_capitalised and word_frequency(word, language, rare_too=True) < _ONLY_A_NAME
    if language == edition.info.language:
        is_known = edition.proper_names.has_word(word)
    else:
        is_known = not is_only_a_name and bool(translations(word, language, edition.info.language))
    if not (spellings or is_only_a_name) or (is_known and not (is_capitalised and alike == 1)):
        return forms, None
    kept = forms if is_known else {form: trust / 2 for form, trust in forms.items()}
    is_as_typed = is_known or not spellings or fold_accents(word) in map(fold_accents, spellings)
    return kept | {one.lower(): alike for one in spellings}, None if is_as_typed else spellings[0]


def coverage(keywords: Sequence[QueryTerm], text: str, language: str) -> float:
    """The share of the keywords' idf mass that a short text holds."""
    stems = _stems(text, language)
    held = (keyword.idf for keyword in keywords if not stems.isdisjoint(keyword.stems))
    return sum(held) / (sum(keyword.idf for keyword in keywords) or 1)


@lru_cache(maxsize=10_000)
def _stems(text: str, language: str) -> frozenset[str]:
    return frozenset(stem for word in words(text) for stem in search_keys(word, language))


def keyness(keyword: QueryTerm, language: str, edition: Edition) -> float:
    """How much more the corpus uses the word than the language does, in powers of ten."""
    in_the_corpus = 9 + log10((float(keyword.held.sum()) + 0.1) / max(1, edition.info.words))
    in_the_language = max(_RARE, word_frequency(keyword.word, language))
    return float(np.clip(in_the_corpus - in_the_language, -_MOST_KEYNESS, _MOST_KEYNESS))
