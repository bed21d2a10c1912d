"""A Project Gutenberg text, by that project's conventions: its wrapper, its headings and its italics."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ingest.language import SENTENCE_END
from ingest.readers.sections import Part

_START = re.compile(
    r"^\W*START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,500}\*+|^\*END\*\W*THE SMALL PRINT.*", re.I | re.M
)
_END = re.compile(r"^\W*END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", re.IGNORECASE | re.MULTILINE)
_CREDITS = re.compile(
    r"\s*(?:Produced|E-?text prepared|This e-?(?:text|book) was (?:produced|prepared)) by(?:.+\n)+", re.I
)
_TITLE = re.compile(r"^Title: *(.+(?:\n +\S.*)*)", re.MULTILINE)
_ITALICS = re.compile(r"(?<!_)_(?=[^\s_])((?:[^_\n]|\n(?!\s*\n))+)_(?!_)")
_ORDINAL = r"(?:\d+|[IVXLC]+|(?:the )?[^\W\d]+(?:-[^\W\d]+)?)"
_LEVELS = {
    1: "volume|tomo|volumen",
    2: "book|part|libro|parte|livre|partie|buch|teil|act|acto",
    3: "chapter|cap[ií]tulo|chapitre|capitolo|kapitel|canto|letter|carta|stave|scene|escena",
}
_NUMBERED = {
    level: re.compile(rf"(?:{words}) {_ORDINAL}(?:$|[.:—-])|\w+ (?:{words})\.?$", re.IGNORECASE)
    for level, words in _LEVELS.items()
}
_CHAPTER = 3
_BARE_NUMBER = re.compile(r"(?:[IVXLC]+|\d+)\.?")
# Blank lines: four stand before a chapter, two after its heading, and one between paragraphs.
_BEFORE_A_CHAPTER = 3
_HEADING_CHARACTERS, _TITLE_CHARACTERS = 200, 70


@dataclass(frozen=True, slots=True)
class Unwrapped:
    title: str
    text: str


@dataclass(frozen=True, slots=True)
class _Group:
    lines: list[str]
    blank_before: int
    blank_after: int

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.lines).split())


def unwrapped(text: str) -> Unwrapped | None:
    """The book between the notices; None for any other text."""
    if not (start := _START.search(text)):
        return None
    end = _END.search(text, start.end())
    book = text[start.end() : end.start() if end else None]
    credits, title = _CREDITS.match(book), _TITLE.search(text[: start.start()])
    return Unwrapped(
        " ".join(title[1].split()) if title else "", _ITALICS.sub(r"\1", book[credits.end() if credits else 0 :])
    )


def headings_and_paragraphs(lines: list[str]) -> Iterator[Part]:
    groups = _groups(lines)
    position = 0
    while position < len(groups):
        group, *following = groups[position : position + 2]
        position += 1
        if not (level := _level(group)):
            yield Part(group.lines, wrapped=True)
        elif following and _titles(group, following[0]):
            position += 1
            yield Part([f"{group.text} {following[0].text}"], level)
        else:
            yield Part([group.text], level)


def _groups(lines: list[str]) -> list[_Group]:
    runs = [(filled, list(run)) for filled, run in groupby(["", *lines, ""], key=bool)]
    return [
        _Group(run, len(runs[at - 1][1]) if at > 1 else _BEFORE_A_CHAPTER, len(runs[at + 1][1]))
        for at, (filled, run) in enumerate(runs)
        if filled
    ]


def _level(group: _Group) -> int:
    """A table of contents has the same words, but on several lines or with less room before them."""
    if len(group.text) > _HEADING_CHARACTERS or sum(bool(_numbered_level(line.strip())) for line in group.lines) > 1:
        return 0
    if level := _numbered_level(group.lines[0].strip()):
        # With no room around it, only its capitals tell "Act One" from "Act now."
        is_plain = _is_only_a_number(group) and group.text[0].isalpha() and not group.text.split()[-1].islower()
        return level if group.blank_before > 1 or is_plain else 0
    return _CHAPTER if group.blank_before >= _BEFORE_A_CHAPTER and _is_title(group) else 0


def _numbered_level(text: str) -> int:
    is_bare = _BARE_NUMBER.fullmatch(text)
    return next((level for level, form in _NUMBERED.items() if form.match(text)), _CHAPTER if is_bare else 0)


def _is_only_a_number(group: _Group) -> bool:
    return not group.text[0].islower() and any(
        form.fullmatch(group.text) for form in (*_NUMBERED.values(), _BARE_NUMBER)
    )


def _is_title(group: _Group) -> bool:
    text = group.text
    if not any(map(str.isalpha, text)) or text[0] in '["“«—' or len(group.lines) > 3:
        return False
    return text.isupper() or (
        len(text) <= _TITLE_CHARACTERS and (group.blank_after > 1 or not SENTENCE_END.search(text))
    )


def _titles(heading: _Group, group: _Group) -> bool:
    """Whether the group is the name of a chapter whose heading has only its number."""
    is_set_apart = group.text.isupper() or group.blank_after > 1
    return _is_only_a_number(heading) and not _numbered_level(group.text) and is_set_apart and _is_title(group)
