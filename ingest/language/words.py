"""What a word is, and the forms under which it is indexed. The stored text itself is never stemmed or folded."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
import regex
import Stemmer
from numpy.typing import NDArray

# Letters, digits and combining marks: in many scripts the vowels are marks.
WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+")
# Every accent but the tilde of ñ, which makes another letter: año is not ano.
_ACCENT = re.compile("(?<!n)\u0303|[\u0300-\u0302\u0304-\u036f]")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def split_words(text: str) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
    """The words as written, with their starts and ends. On arrays, since it reads whole books."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le"), dtype=np.uint32)
    in_word = np.zeros(codes.max() + 1, dtype=bool)
    in_word[codes] = True
    used = np.flatnonzero(in_word)
    in_word[used] = [bool(WORD.match(chr(code))) for code in used]
    mask = in_word[codes]
    edges = np.flatnonzero(mask[1:] != mask[:-1])
    found = np.where(mask, codes, np.uint32(ord(" "))).tobytes().decode("utf-32-le").split()
    return found, edges[::2], edges[1::2]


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
