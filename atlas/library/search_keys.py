"""The forms under which words are indexed. The stored text itself is never stemmed or folded."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

_WORD = re.compile(r"[^\W_]+")
# Every accent but the tilde of ñ, which makes another letter: año is not ano.
_ACCENT = re.compile("(?<!n)\u0303|[\u0300-\u0302\u0304-\u036f]")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def fold_accents(word: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold())))


@lru_cache(maxsize=200_000)
def search_keys(word: str, language: str) -> tuple[str, ...]:
    """The word's stem; and, if different, the stem that it gets when typed without accents."""
    try:
        stemmer = Stemmer.Stemmer(language, 0)  # A new one each time: they are not thread-safe.
    except KeyError:
        return (fold_accents(word),)
    # Stemming comes first because the rules look at accents.
    return tuple(dict.fromkeys(map(fold_accents, stemmer.stemWords([word, fold_accents(word)]))))
