"""A Course in Miracles, from the Sparkly edition's Markdown: one section or lesson a file."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from ingest.drafts import Block, Draft, Line, SourceFile
from ingest.readers.markdown import parse_markdown

_NAVIGATION = re.compile(r"^.*\n\{: \.omit\}\s*$|^\{:.*\}\s*$|^</?div\b.*$", re.MULTILINE)
# The files have lost some of the spaces after a sign, as in "thus:There".
_LOST_SPACE = re.compile(r"(?<=[A-Za-z]{2}[.,;:?!])(?=[A-Z]|“\w)|(?<=[a-z],)(?=[a-z])|(?<=[.,?!]”)(?=\w)")

# The Workbook's unnumbered pieces: how students cite each, and the lesson that it comes before.
_WORKBOOK_PIECES = {
    "introp1": ("in", 1),
    "review1": ("rI.in", 51),
    "review2": ("rII.in", 81),
    "review3": ("rIII.in", 111),
    "review4": ("rIV.in", 141),
    "review5": ("rV.in", 171),
    "intro181": ("in181", 181),
    "review6": ("rVI.in", 201),
    "introp2": ("pII.in", 220.5),
    "forgiveness": ("pII.1", 221),
    "salvation": ("pII.2", 231),
    "world": ("pII.3", 241),
    "sin": ("pII.4", 251),
    "body": ("pII.5", 261),
    "christ": ("pII.6", 271),
    "holyspirit": ("pII.7", 281),
    "realworld": ("pII.8", 291),
    "secondcoming": ("pII.9", 301),
    "lastjudgement": ("pII.10", 311),
    "creation": ("pII.11", 321),
    "ego": ("pII.12", 331),
    "miracle": ("pII.13", 341),
    "whatami": ("pII.14", 351),
    "final": ("fl.in", 361),
    "epilog": ("ep", 366),
}


def read_ucdm(files: list[SourceFile]) -> list[Draft]:
    """The Text, the Workbook and the Manual, in the book's order."""
    return [_read_piece(file, name) for _, name, file in sorted((*_locate(file), file) for file in files)]


def _locate(file: SourceFile) -> tuple[tuple[int, float], str]:
    """Where a file stands in the book, and what it is cited as."""
    path = PurePosixPath(file.name)
    if path.stem in _WORKBOOK_PIECES:
        name, before = _WORKBOOK_PIECES[path.stem]
        return (1, before - 0.1), f"W-{name}"
    number = int(re.sub(r"\D", "", path.stem))
    if "_workbook" in path.parts:
        return (1, number), f"W-{number}"
    if "_manual" in path.parts:
        # The first file is the introduction, which the Manual's numbering leaves out.
        return (2, number), f"M-{number - 1 or 'in'}"
    return (0, number), f"T-{number // 100}.{number % 100}"


def _read_piece(file: SourceFile, name: str) -> Draft:
    # Asterisks are only ever emphasis here, and some are unbalanced and would show.
    fields, blocks = parse_markdown(_NAVIGATION.sub("", file.text()).replace("*", ""), file)
    _, (title,) = parse_markdown(fields["title"], file)
    numbered = [
        replace(block, lines=list(map(_spaced, block.lines)), ref=f"{name}.{number}")
        for number, block in enumerate(blocks, 1)
    ]
    title_text = " ".join(line.text for line in title.lines)
    # A lesson's title is the idea that it teaches, and is quoted like any paragraph.
    if re.fullmatch(r"W-\d+", name) and not title_text.startswith("Review"):
        numbered.insert(0, Block(title.lines, ref=f"{name}.0"))
    return Draft(name, numbered, title_text)


def _spaced(line: Line) -> Line:
    return replace(line, text=_LOST_SPACE.sub(" ", line.text))
