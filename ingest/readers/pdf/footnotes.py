"""Takes the footnotes out of a page's text, where they would stand in the middle of a sentence."""

import re
from dataclasses import replace
from itertools import groupby

from ingest.readers.numerals import SUPERSCRIPT
from ingest.readers.pdf.lines import PrintedLine, usual_size

_MARK = re.compile(r"(\d{1,3})(?!\d|[.,:]\d)[.)]?\s*(?=\S)|[*†‡§]")
_RAISED_NUMBER = re.compile(r"[⁰¹²³⁴-⁹]+")
# After a word or a stop; after a single letter or a digit it is an exponent.
_CALL = re.compile(r"""(?:(?<=[^\W\d]{3})|(?<=\d{4})|(?<=[.,;:?!"”’»)]))[ ]?([⁰¹²³⁴-⁹]+)""")
_SMALL = 0.95  # Times the body's size.
_COLUMN = 12  # In font sizes: lines that start closer than this lie in one column.
_SET_APART = 1.3
_SHORTEST_NOTE = len("Ibid")


def text_size(pages: list[list[PrintedLine]]) -> float:
    """Judged by the upper half of each page's lines, since the notes may be longer than the text."""
    return usual_size([line for page in pages for line in sorted(page, key=lambda line: -line.y)[: len(page) // 2 + 1]])


def called_notes(page: list[PrintedLine], body_size: float) -> set[PrintedLine]:
    """The small lines that open with a number which the page has raised."""
    raised = {number for line in page for number in _RAISED_NUMBER.findall(line.text)}
    return {line for line in page if line.size < _SMALL * body_size and _number(line).translate(SUPERSCRIPT) in raised}


def split_footnotes(pages: list[list[PrintedLine]]) -> tuple[list[PrintedLine], dict[int, list[list[PrintedLine]]]]:
    """The text's lines; and its notes, by how many of those lines come before them."""
    body_size = text_size(pages)
    body: list[PrintedLine] = []
    notes: dict[int, list[list[PrintedLine]]] = {}
    latest: list[PrintedLine] = []
    for page in pages:
        foot = _foot(page, body_size, latest)
        numbers = {_number(line).translate(SUPERSCRIPT): _number(line) for line in foot}
        page = _with_foot_in_order(page, foot)
        for above, line in zip([None, *page], page, strict=False):
            if line not in foot:
                body.append(_with_calls(line, numbers))
            elif not latest or (_MARK.match(line.text) and (above not in foot or _opens_note(line, latest))):
                latest = [_labelled(line)]
                notes.setdefault(len(body), []).append(latest)
            else:
                latest.append(line)
    return body, notes


def _with_foot_in_order(page: list[PrintedLine], foot: set[PrintedLine]) -> list[PrintedLine]:
    runs = groupby(page, key=foot.__contains__)
    return [line for is_foot, run in runs for line in (_top_down(list(run)) if is_foot else run)]


def _top_down(lines: list[PrintedLine]) -> list[PrintedLine]:
    """Some programs draw the last note first. Notes that are set in columns stay in theirs."""
    margin = min(line.x for line in lines)
    return sorted(lines, key=lambda line: ((line.x - margin) // (_COLUMN * line.size or 1), -round(line.y)))


def _foot(page: list[PrintedLine], body_size: float, latest: list[PrintedLine]) -> set[PrintedLine]:
    """Small print that ends a column of larger print, from its first marked line on."""
    large = [line for line in page if line.size >= _SMALL * body_size]
    called = called_notes(page, body_size)
    goes_on = bool(latest) and not latest[-1].is_finished and page[0].page.sheet == latest[-1].page.sheet + 1
    found: set[PrintedLine] = set()
    for is_small, group in groupby(page, key=lambda line: line.size < _SMALL * body_size):
        if not is_small:
            continue
        run = _top_down(list(group))
        column = [line for line in large if abs(line.x - run[-1].x) < _COLUMN * body_size]
        floor = min((line.y for line in column), default=float("-inf"))
        run = [line for line in run if line.y < floor - _SET_APART * line.size]
        opening = [index for index, line in enumerate(run) if line in called or _reads_as_note(line, latest)]
        if run and goes_on and not found and (opening or run[0].text[0].islower()):
            found.update(run)
        elif opening and (opening[0] == 0 or run[opening[0]] in called):
            found.update(run[opening[0] :])
    return found


def _reads_as_note(line: PrintedLine, latest: list[PrintedLine]) -> bool:
    """Not as a chart, a table or a sentence that opens with a number."""
    mark = _MARK.match(line.text)
    letters = re.findall(r"[^\W\d]", line.text[mark.end() :]) if mark else []
    is_text = len(letters) >= _SHORTEST_NOTE and len(line.gaps) < 2
    return is_text and (letters[0].isupper() or _number(line) == _next_number(latest))


def _opens_note(line: PrintedLine, previous: list[PrintedLine]) -> bool:
    """Wrapping may bring any number to the start of a line, but hardly the next note's."""
    if _next_number(previous) and _number(line):
        return _number(line) == _next_number(previous) or (previous[-1].is_finished and line.page != previous[0].page)
    return previous[-1].is_finished


def _next_number(note: list[PrintedLine]) -> str | None:
    label = re.match(r"\[(\d+)\]", note[0].text) if note else None
    return str(int(label[1]) + 1) if label else None


def _number(line: PrintedLine) -> str:
    mark = _MARK.match(line.text)
    return (mark and mark[1]) or ""


def _labelled(line: PrintedLine) -> PrintedLine:
    return replace(line, text=_MARK.sub(r"[\1] ", line.text, count=1)) if _number(line) else line


def _with_calls(line: PrintedLine, numbers: dict[str, str]) -> PrintedLine:
    if not numbers:
        return line
    return replace(
        line, text=_CALL.sub(lambda call: f"[{numbers[call[1]]}]" if call[1] in numbers else call[0], line.text)
    )
