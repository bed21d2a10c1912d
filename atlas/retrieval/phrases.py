"""Finds a wording in a text, typography, spacing and letter case aside."""

import re
from dataclasses import dataclass

import regex

from ingest import canonical
from ingest.language import WORD

_QUOTATION_MARKS = "'\"‘’‚‛“”„‟«»‹›ʼ´`′″"
_DASHES = "\\-‐‑‒–—―−"
_MARK, _DASH, ELLIPSIS = f"[{_QUOTATION_MARKS}]", f"[{_DASHES}]+", r"(?:…|\.(?: ?\.){2})"
_TOKEN = regex.compile(rf"(?P<ellipsis>{ELLIPSIS})|(?P<dash>{_DASH})|(?P<mark>{_MARK})|(?P<word>{WORD.pattern})|\S")
_PATTERNS = {"ellipsis": ELLIPSIS, "dash": _DASH, "mark": _MARK}
# Whoever quotes adds the enclosing marks, and closes the sentence where the quotation stops.
_EDGES = " .,;:…" + _QUOTATION_MARKS


@dataclass(frozen=True, slots=True)
class Token:
    """A word or a sign. Two tokens with the same `key` differ only in typography or case."""

    key: str
    start: int
    end: int
    is_word: bool


def tokens(text: str) -> list[Token]:
    return [
        Token(
            _PATTERNS.get(found.lastgroup or "") or re.escape(found[0].lower()),
            *found.span(),
            found.lastgroup == "word",
        )
        for found in _TOKEN.finditer(text.replace("ʼ", "’"))  # Unicode counts this apostrophe as a letter.
    ]


def bare(wording: str) -> str:
    return canonical(wording).strip(_EDGES)


def phrase_pattern(wording: str) -> str:
    """Matches whole words only: not `possible` in `impossible`, `violent` in `non-violent` or `1` in `1,000`."""
    parts = tokens(wording)
    pattern = "".join(
        ("" if index == 0 else r"\s+" if token.is_word and parts[index - 1].is_word else r"\s*")
        + _pattern(token, wording)
        for index, token in enumerate(parts)
    )
    opening = r"(?<![^\W_])(?<!\w[-‐‑])(?<!\d[.,](?=\d))" if parts[0].is_word else ""
    closing = r"(?![^\W_]|['’]t\b|(?<=\d)[.,]\d)" if parts[-1].is_word else ""
    return opening + pattern + closing


def _pattern(token: Token, wording: str) -> str:
    # Not the key, because lower-casing can change a word's length, as it does to İ.
    return re.escape(wording[token.start : token.end]) if token.is_word else token.key


def find_phrase(wording: str, text: str) -> re.Match[str] | None:
    """`wording` must not be empty."""
    return re.search(phrase_pattern(wording), text, re.IGNORECASE)
