"""What a word is, and the forms under which it is indexed. The stored text itself is never stemmed or folded."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
import regex
import Stemmer
from numpy.typing import NDArray

_LETTER = r"[\p{L}\p{N}\p{M}]"  # Marks too: in many scripts they are the vowels.
# Chinese and Japanese have no spaces, so each character counts as a word, and a term is found as a phrase.
UNSPACED = "\u3005-\u3007\u3041-\u30ff\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
RAISED_DIGITS = "⁰¹²³⁴-⁹"
# After a word or a year a raised number calls a note. In km² and 10³ it is part of the word.
BEFORE_A_CALL = rf"(?:(?<=[^\W\d_{RAISED_DIGITS}]{{3}})|(?<=\d{{4}}))"
_SEAM = re.compile(rf"{BEFORE_A_CALL}(?=[{RAISED_DIGITS}])|(?=[{UNSPACED}])|(?<=[{UNSPACED}])")
_NEAR_A_SEAM = re.compile(f"[{UNSPACED}{RAISED_DIGITS}]")
WORD = regex.compile(rf"(?={_LETTER})[{UNSPACED}]|{_LETTER}(?:(?!{_SEAM.pattern}){_LETTER})*")
_LETTERS = regex.compile(f"{_LETTER}+")
# The vowel points and chanting marks of Hebrew, and the short vowels of Arabic.
POINTS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u0652\u0670\u06d6-\u06dc\u06df-\u06e4"
# Every accent but the tilde of ñ, which makes another letter: año is not ano.
_ACCENT = re.compile(f"(?<![nN])\u0303|[\u0300-\u0302\u0304-\u036f{POINTS}]")
_OFTEN_TYPED_PLAIN = re.compile("[\u0370-\u03ff\u0590-\u06ff\u1f00-\u1fff]")


def words(text: str) -> list[str]:
    # The second pattern gives the same words where there is no seam, and is much faster.
    return (WORD if _NEAR_A_SEAM.search(text) else _LETTERS).findall(text.lower())


def split_words(text: str) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
    """The words as written, with their starts and ends. On arrays, since it reads whole books."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le"), dtype=np.uint32)
    in_word, near_a_seam = np.zeros((2, codes.max() + 1), dtype=bool)
    in_word[codes] = True
    used = np.flatnonzero(in_word)
    in_word[used] = [bool(WORD.match(chr(code))) for code in used]
    near_a_seam[used] = [bool(_NEAR_A_SEAM.match(chr(code))) for code in used]
    mask = in_word[codes]
    edges = np.flatnonzero(mask[1:] != mask[:-1])
    near = np.flatnonzero(near_a_seam[codes])
    near = np.union1d(near - 1, near)
    seams = np.array([at for at in near[mask[near] & mask[near + 1]].tolist() if _SEAM.match(text, at)], dtype=np.intp)
    spaced = np.insert(np.where(mask, codes, np.uint32(ord(" "))), seams + 1, ord(" "))
    starts, ends = (np.sort(np.append(own, seams), kind="stable") for own in (edges[::2], edges[1::2]))
    return spaced.tobytes().decode("utf-32-le").split(), starts, ends


def fold_accents(word: str) -> str:
    # Case comes last, or the iota under a Greek vowel would become a letter.
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word)).casefold())


def is_typed_plain(text: str) -> bool:
    """Greek, Hebrew or Arabic without the marks that print adds and keyboards leave out."""
    return bool(_OFTEN_TYPED_PLAIN.search(text)) and fold_accents(text) == text.casefold()


@lru_cache(maxsize=200_000)
def search_keys(word: str, language: str) -> tuple[str, ...]:
    """The word's stem; and, if different, the stem that it gets when typed without accents."""
    try:
        stemmer = Stemmer.Stemmer(language, 0)  # A new one each time: they are not thread-safe.
    except KeyError:
        return (fold_accents(word),)
    # Stemming comes first because the rules look at accents.
    return tuple(dict.fromkeys(map(fold_accents, stemmer.stemWords([word, fold_accents(word)]))))
