"""A book's own terms, which no general model would guess: expiación is Atonement, not expiation."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ingest.language import fold_accents, words

_ACCENTED = {"a": "aáàâä", "e": "eéèêë", "i": "iíìîï", "o": "oóòôö", "u": "uúùûü", "c": "cç"}


def with_own_terms(question: str, glossary: Mapping[str, str]) -> str:
    """The question with each term of the glossary in the corpus's words; the longest goes first."""
    terms, any_term = _any_term(_likely(question, glossary))
    return any_term.sub(lambda found: glossary[terms[(found.lastindex or 1) - 1]], question) if terms else question


def own_terms(question: str, glossary: Mapping[str, str]) -> dict[str, str]:
    """Each term of the glossary that the question has, as it is written there, with the corpus's word for it."""
    terms, any_term = _any_term(_likely(question, glossary))
    return {found[0]: glossary[terms[(found.lastindex or 1) - 1]] for found in any_term.finditer(question) if terms}


def _likely(question: str, glossary: Mapping[str, str]) -> tuple[str, ...]:
    """Those whose words' beginnings are all in it. Compiling a pattern for a whole glossary is slow."""
    folded = fold_accents(question)
    return tuple(term for term in glossary if all(word[:2] in folded for word in words(fold_accents(term))))


@lru_cache(maxsize=256)
def _any_term(glossed: tuple[str, ...]) -> tuple[list[str], re.Pattern[str]]:
    terms = sorted(filter(lambda term: re.search(r"\w", term), glossed), key=len, reverse=True)
    return terms, re.compile("|".join(f"({term_pattern(term).pattern})" for term in terms), re.IGNORECASE)


def term_pattern(term: str, language: str | None = None) -> re.Pattern[str]:
    """Whole words, singular or plural, case and accents aside."""

    def spelled(letters: str) -> str:
        return "".join(f"[{_ACCENTED[c]}]" if c in _ACCENTED else re.escape(c) for c in letters)

    def singular_or_plural(typed: str) -> str:
        word = fold_accents(typed)
        takes_es = language != "en" or word.endswith(("s", "x", "z", "ch", "sh", "o"))  # Or mal would find males.
        forms = {word, word + "s", word + "es" * takes_es} if len(word) > 2 else {word}
        if len(word) > 4 and re.search("[^su]s$", word):
            forms |= {word[:-1], re.sub("(?<=on|or|ad)es$", "", word), re.sub("ies$", "y", word)}
        forms |= {typed, re.sub("(?<=[^aeiou])y$", "ies", word)}
        return f"(?:{'|'.join(map(spelled, sorted(forms, reverse=True)))})"

    parts = words(term)
    return re.compile(r"\b" + r"\W{1,3}".join(map(singular_or_plural, parts)) + r"\b", re.IGNORECASE)
