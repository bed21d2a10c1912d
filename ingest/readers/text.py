"""Plain text."""

from itertools import groupby, pairwise

from ingest.drafts import Block, Draft, Line, SourceFile
from ingest.language import SENTENCE_END

_WIDEST_WRAP = 130


def read_text(file: SourceFile) -> list[Draft]:
    lines = [line.rstrip() for line in file.text().splitlines()]
    groups = [list(group) for filled, group in groupby(lines, key=bool) if filled]
    if _has_a_paragraph_a_line(groups):
        groups = [[line] for line in lines if line]
    paragraphs = [paragraph for group in groups for paragraph in _parted_at_indents(group)]
    return [Draft(file.name, [Block([Line(line.lstrip()) for line in paragraph]) for paragraph in paragraphs])]


def _has_a_paragraph_a_line(groups: list[list[str]]) -> bool:
    """Word processors save text that way. Wrapped lines are narrow and mostly end mid-sentence."""
    inner = [line.lstrip() for group in groups for line in group[:-1]]
    complete = sum(len(line) > _WIDEST_WRAP or bool(SENTENCE_END.search(line)) for line in inner)
    return len(inner) >= len(groups) and complete > len(inner) / 2


def _parted_at_indents(lines: list[str]) -> list[list[str]]:
    """A first line's indent follows the end of a sentence; those of verse and hanging paragraphs mostly do not."""
    indents = [len(line) - len(line.lstrip()) for line in lines]
    margin = min(indents)
    indented = [number for number in range(1, len(lines)) if indents[number] > margin]
    starts = [number for number in indented if SENTENCE_END.search(lines[number - 1])]
    cuts = starts if len(starts) > len(indented) / 2 else []
    return [lines[start:end] for start, end in pairwise([0, *cuts, len(lines)])]
