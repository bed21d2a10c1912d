"""How common a word is in a language, and which are too common to search for."""

import tomllib
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from math import log10

from ingest.language.words import fold_accents, words

_FUNCTION_WORDS = tomllib.loads((files(__package__) / "function_words.toml").read_text(encoding="utf-8"))


def word_frequency(word: str, language: str, *, rare_too: bool = False) -> float:
    """On the Zipf scale: 7 is "the", 3 is once in a million words. Rarer ones are 0 unless `rare_too`."""
    frequency = _frequencies(language, "best" if rare_too else "small").get(word.casefold())
    return 9 + log10(frequency) if frequency else 0.0


def common_words(language: str) -> Collection[str]:
    """Those used at least once in a million words."""
    return _frequencies(language, "small").keys()


def is_function_word(word: str, language: str) -> bool:
    return fold_accents(word) in _function_words(language)


def content_words(text: str, language: str) -> list[str]:
    return [word for word in words(text) if not is_function_word(word, language)]


@cache
def _frequencies(language: str, size: str) -> dict[str, float]:
    import wordfreq  # Slow to import, and most commands never need it.

    return wordfreq.get_frequency_dict(language, size) if language in wordfreq.available_languages() else {}


@cache
def _function_words(language: str) -> frozenset[str]:
    from bm25s import stopwords  # It loads scipy, which only a search should wait for.

    listed = getattr(stopwords, _FUNCTION_WORDS["stop_lists"].get(language, ""), ())
    return frozenset(map(fold_accents, [*listed, *_FUNCTION_WORDS["added"].get(language, "").split()]))
