"""A text's headings and paragraphs, and the sections that they make."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ingest.drafts import SECTION_SEPARATOR, Block, Line


@dataclass(frozen=True, slots=True)
class Part:
    """`level` is a heading's, from 1, or 0 for a paragraph. `anchors` are the ids that lead here."""

    lines: list[str]
    level: int = 0
    anchors: frozenset[str] = frozenset()
    wrapped: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.lines)


def sectioned(parts: Sequence[Part]) -> list[Block]:
    headings: dict[int, str] = {}
    blocks = []
    for part, following in zip_longest(parts, parts[1:]):
        if part.level:
            headings = {above: text for above, text in headings.items() if above < part.level}
            headings[part.level] = part.text
        # A heading with nothing under it would be lost, so it is read as a paragraph too.
        if not part.level or following is None or 0 < following.level <= part.level:
            lines = [Line(text, part.wrapped) for text in part.lines]
            blocks.append(Block(lines, SECTION_SEPARATOR.join(headings.values())))
    return blocks


def only_headline(parts: Sequence[Part]) -> str:
    """A text's one top heading is its title. With several, they are its chapters'."""
    headlines = [part.text for part in parts if part.level == 1]
    return headlines[0] if len(headlines) == 1 else ""
