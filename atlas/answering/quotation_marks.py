"""Finds the words that a line presents as quoted."""

import re

from ingest import Span

_DOUBLE = '"“”„‟«»‹›「」『』〝〞＂❝❞″ʺ《》〈〉'
_SINGLE = "'‘’‚‛❛❜`´ʼ＇′"
_ALWAYS_OPENS = "„«‹「『〝❝《〈"
_MARK = re.compile(f"[{_DOUBLE}{_SINGLE}]")


def quoted_spans(text: str) -> list[Span]:
    """The inside of each outermost quotation. In doubt, more is taken as quoted, never less.

    One that is never closed runs to the end of the line.
    """
    text = text.replace("<<", " «").replace(">>", "» ")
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
    depth, opened_at = 1, start - 1
    for index in range(start, len(text)):
        if text[index] not in _DOUBLE:
            continue
        if text[index] in _ALWAYS_OPENS or _precedes_a_word(text, index) or not text[opened_at + 1 : index].strip():
            depth, opened_at = depth + 1, index
        elif (depth := depth - 1) == 0:
            return index
    return len(text)


def _single_end(text: str, start: int) -> int:
    """A mark after an s may be the apostrophe of `teachers’`, so a later one is preferred to it."""
    end = len(text)
    for index in range(start, len(text)):
        if text[index] not in _SINGLE or not any(map(str.isalnum, text[start:index])):
            continue
        if _precedes_a_word(text, index) and end < index:
            break
        if not text[index + 1 : index + 2].isalnum():
            end = index
            if text[index - 1] not in "sS":
                break
    return end


def _opens_single(text: str, index: int) -> bool:
    """After a letter, or in `'60s`, it is an apostrophe, unless its shape says that it opens."""
    is_apostrophe = text[max(0, index - 1) : index].isalnum() or re.match(r"\d0s\b", text[index + 1 :])
    return text[index] in "‘‚‛❛" or not is_apostrophe


def _precedes_a_word(text: str, index: int) -> bool:
    return text[index - 1] in " ([" and bool(re.match(r"[\w¿¡]", text[index + 1 :]))
