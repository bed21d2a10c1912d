"""Shows a list whole: a lead-in says nothing without its items, and they say little without it."""

import re
from collections.abc import Sequence

from atlas.library import Scope
from atlas.retrieval.fragments import Fragment, fragment_at
from ingest import Passage

_LONGEST = 2500
_FARTHEST = 14
_ITEM = re.compile(r"(?:\d+|[a-z])[.)] |[-•*] ")


def with_its_list(fragment: Fragment, scope: Scope, shown: Sequence[Fragment], *, from_an_item: bool) -> Fragment:
    """A lead-in gains the items that fit. With `from_an_item`, an item gains its lead-in, if all up to it fits."""
    opens_a_list = any(line.endswith(":") for line in fragment.text.split("\n"))
    is_an_item = bool(_ITEM.match(fragment.text))
    if not (opens_a_list or (is_an_item and from_an_item)):
        return fragment
    before, after = (_beside(fragment, step, scope, shown) for step in (-1, 1))
    text = scope.edition.texts.text_of
    first = last = scope.edition.texts.passage(fragment.passage)
    if is_an_item and from_an_item:
        for passage in before:
            if last.end - passage.start > _LONGEST:
                break
            if text(passage).partition("\n")[0].endswith(":"):
                first = passage
                break
            if not _ITEM.match(text(passage)):
                break
    for passage in after:
        goes_on = text(last).endswith(":") or (
            _ITEM.match(text(passage)) and (from_an_item or fragment.text.endswith(":"))
        )
        if not goes_on or passage.end - first.start > _LONGEST:
            break
        last = passage
    return fragment_at(scope.edition, fragment.passage, fragment.score, fragment.scores, (first.start, last.end))


def _beside(fragment: Fragment, step: int, scope: Scope, shown: Sequence[Fragment]) -> list[Passage]:
    """The passages on one side, the nearest first, as far as the section goes and none is taken."""
    headings, texts = scope.edition.headings, scope.edition.texts
    inside = range(scope.size) if scope.passages is None else scope.passages
    taken = [other for other in shown if (other.corpus, other.document) == (fragment.corpus, fragment.document)]
    passages = []
    for number in range(fragment.passage + step, fragment.passage + step * _FARTHEST, step):
        if number not in inside or headings.of[number] != headings.of[fragment.passage]:
            break
        passage = texts.passage(number)
        if any(other.start < passage.end and passage.start < other.end for other in taken):
            break
        passages.append(passage)
    return passages
