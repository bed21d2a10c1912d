"""Finds the words that a line presents as quoted."""

import re

from ingest import Span

_DOUBLE = '"“”„‟«»‹›「」『』〝〞＂❝❞″'
_SINGLE = "'‘’‚‛❛❜`´"
_ALWAYS_OPENS = "„«‹「『〝❝"
_MARK = re.compile(f"[{_DOUBLE}{_SINGLE}]")


def quoted_spans(text: str) -> list[Span]:
    """The inside of each outermost quotation. In doubt, more is taken as quoted, never less.

    One that is never closed runs to the end of the line.
    """
    spans = []
    position = 0
    while mark := _MARK.search(text, position):
        position = mark.end()
        if mark[0] in _DOUBLE:
            end = _double_end(text, position)
        elif _opens_single(text, mark.start()):
            end = _single_end(text, position)
        else:
            continue
        spans.append(Span(position, end))
        position = end + 1
    return spans


def _double_end(text: str, start: int) -> int:
    depth = 1
    for index in range(start, len(text)):
        if text[index] in _DOUBLE:
            depth += 1 if text[index] in _ALWAYS_OPENS or _precedes_a_word(text, index) else -1
            if depth == 0:
                return index
    return len(text)


def _single_end(text: str, start: int) -> int:
    """The last possible closing mark, since an earlier one may be the apostrophe of `teachers’`."""
    end = len(text)
    for index in range(start, len(text)):
        if text[index] not in _SINGLE:
            continue
        if _precedes_a_word(text, index) and end < index:
            break
        if not text[index + 1 : index + 2].isalnum():
            end = index
    return end


def _opens_single(text: str, index: int) -> bool:
    """Straight after a letter it is an apostrophe, unless its shape says that it opens."""
    return text[index] in "‘‚‛❛" or not text[max(0, index - 1) : index].isalnum()


def _precedes_a_word(text: str, index: int) -> bool:
    return text[index - 1] in " ([" and bool(re.match(r"[\w¿¡]", text[index + 1 :]))
