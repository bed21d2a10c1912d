"""Plain text."""

from itertools import groupby

from ingest.drafts import Block, Draft, Line, SourceFile
from ingest.sentences import SENTENCE_END

_WIDEST_WRAP = 130


def read_text(file: SourceFile) -> list[Draft]:
    lines = [line.strip() for line in file.text().splitlines()]
    groups = [list(group) for filled, group in groupby(lines, key=bool) if filled]
    if _has_a_paragraph_a_line(groups):
        groups = [[line] for line in lines if line]
    return [Draft(file.name, [Block([Line(line) for line in group]) for group in groups])]


def _has_a_paragraph_a_line(groups: list[list[str]]) -> bool:
    """Word processors save text that way. Wrapped lines are narrow and mostly end mid-sentence."""
    inner = [line for group in groups for line in group[:-1]]
    complete = sum(len(line) > _WIDEST_WRAP or bool(SENTENCE_END.search(line)) for line in inner)
    return len(inner) >= len(groups) and complete > len(inner) / 2
