"""Groups printed lines into paragraphs, across columns and pages."""

import re
from collections import Counter
from itertools import pairwise
from statistics import quantiles

from ingest.drafts import Block, Line
from ingest.readers.pdf.lines import PrintedLine
from ingest.sentences import SENTENCE_END

_BULLET = re.compile(r"[•▪◦‣]")
_GAP = 1.3  # Times the usual distance between lines.
_WIDEST_SPACING = 2.5  # In font sizes: double spacing. Lines farther apart are not one paragraph.
_SIZE_CHANGE = 1.15
_SHORT_LINE = 0.75


def paragraphs(lines: list[PrintedLine], sections: dict[PrintedLine, str]) -> list[Block]:
    wraps = (_drop(above, line) for above, line in pairwise(lines) if not SENTENCE_END.search(above.text))
    drops = Counter(round(drop, 1) for drop in wraps if 0.8 < drop < _WIDEST_SPACING)
    spacing = drops.most_common(1)[0][0] if drops else 1.2
    full_length = quantiles([0, *(len(line.text) for line in lines)], n=4, method="inclusive")[-1]

    def parts(above: PrintedLine, line: PrintedLine) -> bool:
        drop = _drop(above, line)
        finished = SENTENCE_END.search(above.text)
        if not finished and line.text[0].islower() and drop < 2 * _WIDEST_SPACING:
            return False
        if drop > spacing * _GAP or _BULLET.match(line.text):
            return True
        if max(above.size, line.size) > _SIZE_CHANGE * min(above.size, line.size):
            return True
        indented = 0.5 * line.size < line.x - above.x < 6 * line.size
        return bool(finished) and (indented or above.page != line.page or len(above.text) < _SHORT_LINE * full_length)

    blocks: list[Block] = []
    section = ""
    for above, line in pairwise([None, *lines]):
        assert line is not None
        section = sections.get(line, section)
        if above is None or line in sections or parts(above, line):
            blocks.append(Block([], section))
        blocks[-1].lines.append(Line(line.text, page=line.page))
    return blocks


def _drop(above: PrintedLine, line: PrintedLine) -> float:
    """How far down the next line is, in font sizes; nothing at a new column or page."""
    return max(0, above.y - line.y) / (line.size or 1) if above.page == line.page else 0
