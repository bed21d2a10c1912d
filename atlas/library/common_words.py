"""What each language's commonest words say about a short text: which language it is in, and what to skip."""

from collections.abc import Iterable
from functools import cache

from atlas.library.search_keys import fold_accents, words
from ingest.language import word_frequency

_STOP_LISTS = {"en": "EN_PLUS", "es": "SPANISH", "de": "GERMAN", "fr": "FRENCH", "it": "ITALIAN", "pt": "PORTUGUESE"}
_UNKNOWN_WORD = 2.5


def likelihoods(text: str, languages: Iterable[str]) -> dict[str, float]:
    """How usual the text's words are in each language. General detectors misread short texts."""
    found = words(text)
    return {code: sum(max(_UNKNOWN_WORD, word_frequency(word, code)) for word in found) for code in languages}


@cache
def function_words(language: str, added: str) -> frozenset[str]:
    """The language's stop list, if it has one, and the words of `added`; without accents."""
    from bm25s import stopwords  # It loads scipy, which only a search should wait for.

    listed = getattr(stopwords, f"STOPWORDS_{_STOP_LISTS.get(language)}", ())
    return frozenset(map(fold_accents, [*listed, *added.split()]))
