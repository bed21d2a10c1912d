"""Finds a wording in a text, typography, spacing and letter case aside."""

import re
from dataclasses import dataclass
from functools import cache

import regex

from ingest import canonical
from ingest.language import WORD, fold_accents, is_typed_plain
from ingest.language.words import BEFORE_A_CALL, POINTS, RAISED_DIGITS, UNSPACED

_QUOTATION_MARKS = "'\"‘’‚‛“”„‟«»‹›ʼ´`′″"
_DASHES = "\\-‐‑‒–—―−"
_MARK, _DASH, ELLIPSIS = f"[{_QUOTATION_MARKS}]", f"[{_DASHES}]+", r"(?:…|\.(?: ?\.){2})"
_TOKEN = regex.compile(rf"(?P<ellipsis>{ELLIPSIS})|(?P<dash>{_DASH})|(?P<mark>{_MARK})|(?P<word>{WORD.pattern})|\S")
_PATTERNS = {"ellipsis": ELLIPSIS, "dash": _DASH, "mark": _MARK}
# Whoever quotes adds the enclosing marks, and closes the sentence where the quotation stops.
_EDGES = " .,;:…。、，「」『』।" + _QUOTATION_MARKS
_GREEK = [*range(0x370, 0x400), *range(0x1F00, 0x2000)]
_POINTS = f"\u0300-\u036f{POINTS}"
# A pattern is compiled for each wording, and a large class is slow to compile: so no letters past the alphabets'.
_IN_A_WORD = rf"(?-i:[\0-\u1fff](?<=[^\W_])|[{_POINTS}])"
_OPENING = rf"(?<!{_IN_A_WORD})(?<!\w[-‐‑])(?<!\d[.,](?=\d))"
_CLOSING = rf"(?!{_IN_A_WORD}|[{RAISED_DIGITS}]|['’]t\b|(?<=\d)[.,]\d)"
_CALLS = re.compile(BEFORE_A_CALL)
_VERSE_BREAK = re.compile(r"/+\s|(?<=[\s/])/")
_UNSPACED = re.compile(f"[{UNSPACED}]")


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
    """Matches whole words only: not `possible` in `impossible`, `violent` in `non-violent` or `1` in `1,000`.

    The source may have a note's mark where the wording has none, and a line's end where it has ` / `.
    """
    parts, is_plain = tokens(wording), is_typed_plain(wording)
    pieces = []
    if _needs_a_boundary(parts[0], wording):
        # Its first letter rules out most of a book faster than the boundary does.
        first = wording[parts[0].start]
        pieces.append(f"(?={_with_any_marks(first) if is_plain else re.escape(first)}){_OPENING}")
    for before, token in zip([None, *parts], parts, strict=False):
        if before:
            is_spaced = all(_needs_a_boundary(one, wording) for one in (before, token)) and before.end < token.start
            space = r"[\s\u05be]" if is_plain else r"\s"  # Hebrew joins words with a dash of its own.
            pieces.append(_note_marks(before, wording) + space + ("+" if is_spaced else "*"))
        if token.key == "/" and before and token is not parts[-1] and _VERSE_BREAK.match(wording, token.start):
            pieces.append(r"(?:/|(?<=\s))")
        elif token.is_word:
            # Not the key, because lower-casing can change a word's length, as it does to İ.
            word = wording[token.start : token.end]
            pieces.append("".join(map(_with_any_marks, word)) if is_plain else re.escape(word))
        else:
            pieces.append(token.key)
    if _needs_a_boundary(parts[-1], wording):
        pieces.append(f"(?:(?=[{RAISED_DIGITS}])|{_CLOSING})" if _may_call(parts[-1], wording) else _CLOSING)
    return "".join(pieces)


def _note_marks(before: Token, wording: str) -> str:
    """A letter in brackets is a mark only where it touches the word before: in `said [I] am` an editor supplied it."""
    raised = RAISED_DIGITS if _may_call(before, wording) else ""
    return rf"(?-i: ?\[\d+]|\[(?:.|[ivx]+)]|[*†‡{raised}])*"


def _may_call(token: Token, wording: str) -> bool:
    return not token.is_word or bool(_CALLS.match(wording, token.end))


def _needs_a_boundary(token: Token, wording: str) -> bool:
    return token.is_word and not _UNSPACED.match(wording, token.start)


@cache
def _with_any_marks(letter: str) -> str:
    accented = "".join(other for other in map(chr, _GREEK) if fold_accents(other) == letter.casefold())
    return f"[{re.escape(letter)}{accented}][{_POINTS}]*" if is_typed_plain(letter) else re.escape(letter)


def find_phrase(wording: str, text: str) -> re.Match[str] | None:
    """`wording` must not be empty."""
    return re.search(phrase_pattern(wording), text, re.IGNORECASE)
