"""Is this wording in the text? The search covers every document, not only ranked passages."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import Literal

from pydantic import BaseModel
from rapidfuzz import fuzz

from atlas.library import Edition, Quote, Scope
from atlas.retrieval.phrases import ELLIPSIS, Token, bare, phrase_pattern, tokens
from ingest import Document
from ingest.language import fold_accents

Verdict = Literal["exact", "altered", "absent"]

_SHOWN = 5
_LONGEST_OMISSION = 600
_ROUGH_SIMILARITY = 65
_ROUGH_CANDIDATES = 12
_STRETCH = 20_000
# The share of letters that lie in shared words. Below it the text is another, not an altered one.
_ALTERED_SIMILARITY = 0.62
# With fewer words in common, it must mean nearly the same as the sentence that it resembles.
_REWORDED_SIMILARITY, _SAME_MEANING = 0.4, 0.85
_QUOTED = r"""[^"“«]*["“«]([^"”»]+)["”»]"""
_SOURCE = r"""\([^)]*\)|\[[^\]]*\]|[—–-] ?[A-ZÁÉÍÓÚ][^"“«]*|[^"“«]{0,40}\d"""
_SHORTEST_FRAMED = 3
# A quotation inside a question or followed by its source.
_FRAMES = (
    re.compile(rf"""{_QUOTED}(?:[^"“«]*\?|\W{{0,5}}(?:(?:{_SOURCE})\W{{0,5}})?)"""),
    re.compile(r"[^'‘]* ['‘](.+)['’] ?\?"),
    re.compile(r"([^(\[]+)[(\[](?=[A-Z]|[^)\]]*\d)[^)\]]*[)\]]\W{0,5}"),
)
# Other words around it may be the book's own, such as who said it, so they go only if the whole is absent.
_LOOSE_FRAME = re.compile(rf"""{_QUOTED}[^"“«]*""")


class Change(BaseModel, frozen=True):
    """A run of the word diff: in both, only in the source (`omitted`) or only in the wording (`added`)."""

    kind: Literal["same", "omitted", "added"]
    text: str


class WordingMatch(BaseModel, frozen=True):
    quote: Quote
    diff: list[Change]


class WordingReport(BaseModel, frozen=True):
    """One corpus's verdict. `occurrences` counts exact ones; `matches` holds the first few.

    `heading` is the reference under a heading that has the wording, which is not counted as text. `checked_in` is the
    linked copy in which a wording in another language was checked; `matches` are then quotes of that copy.
    `probable_source` is what such a wording translates in this corpus.
    """

    corpus: str
    checked: str
    verdict: Verdict
    occurrences: int = 0
    matches: list[WordingMatch] = []
    heading: str | None = None
    checked_in: str | None = None
    probable_source: list[Quote] = []


def find_wording(question: str, scope: Scope) -> WordingReport:
    edition, documents = scope.edition, scope.documents()
    whole = bare(question) or question
    framed = _inside(question, _FRAMES)
    report = _report(framed if framed and not _occurrences(whole, documents) else whole, edition, documents)
    if report.verdict == "absent" and not framed and (quoted := _inside(question, [_LOOSE_FRAME])):
        return _report(quoted, edition, documents)
    return report


def _inside(question: str, frames: Sequence[re.Pattern[str]]) -> str | None:
    framed = (bare(found[1]) for frame in frames if (found := frame.fullmatch(question)))
    return next((wording for wording in framed if len(wording.split()) >= _SHORTEST_FRAMED), None)


def _report(wording: str, edition: Edition, documents: Sequence[Document]) -> WordingReport:
    if exact := _occurrences(wording, documents):
        quotes = [edition.quote(*place) for place in exact[:_SHOWN]]
        matches = [WordingMatch(quote=quote, diff=[Change(kind="same", text=quote.text)]) for quote in quotes]
    else:
        places = list(islice(_with_omissions(wording, documents), 1)) or _closest(wording, documents, edition)
        quotes = [edition.quote(*place) for place in places]
        matches = [WordingMatch(quote=quote, diff=word_diff(quote.text, wording)) for quote in quotes]
    verdict: Verdict = "exact" if exact else "altered" if matches else "absent"
    return WordingReport(
        corpus=edition.info.name,
        checked=wording,
        verdict=verdict,
        occurrences=len(exact),
        matches=matches,
        heading=None if exact else _heading_with(wording, edition),
    )


def _heading_with(wording: str, edition: Edition) -> str | None:
    pattern, headings = re.compile(phrase_pattern(wording), re.IGNORECASE), edition.headings
    first = next((int(n) for n, text in zip(headings.first, headings.texts, strict=True) if pattern.search(text)), None)
    if first is None:
        return None
    passage = edition.texts.passage(first)
    return edition.quote(passage.document, passage.start, passage.end).refs[0]


def _occurrences(wording: str, documents: Sequence[Document]) -> list[tuple[str, int, int]]:
    pattern = re.compile(phrase_pattern(wording), re.IGNORECASE)
    return [(document.name, *found.span()) for document in documents for found in pattern.finditer(document.text)]


def word_diff(source: str, wording: str) -> list[Change]:
    ours, theirs = tokens(source), tokens(wording)
    matcher = SequenceMatcher(None, [token.key for token in ours], [token.key for token in theirs], autojunk=False)
    changes = []
    for tag, i, j, k, m in matcher.get_opcodes():
        if i < j:
            changes.append(
                Change(kind="same" if tag == "equal" else "omitted", text=source[ours[i].start : ours[j - 1].end])
            )
        if k < m and tag != "equal":
            changes.append(Change(kind="added", text=wording[theirs[k].start : theirs[m - 1].end]))
    return changes


def _with_omissions(wording: str, documents: Sequence[Document]) -> Iterator[tuple[str, int, int]]:
    """Where the pieces between ellipses stand in order. That is never exact: a `no` may be gone."""
    pieces = [piece for part in re.split(rf"[\[(]?{ELLIPSIS}[\])]?", wording) if (piece := bare(part))]
    if len(pieces) < 2:
        return
    first, *rest = map(phrase_pattern, pieces)
    # Atomic groups: without them many short pieces would backtrack without end.
    pattern = re.compile(
        f"(?=({first}{''.join(f'(?>.{{0,{_LONGEST_OMISSION}}}?{piece})' for piece in rest)}))", re.IGNORECASE
    )
    found = ((document.name, *match.span(1)) for document in documents for match in pattern.finditer(document.text))
    yield from sorted(found, key=lambda place: place[2] - place[1])


def _closest(wording: str, documents: Sequence[Document], edition: Edition) -> list[tuple[str, int, int]]:
    """A fast scan by letters finds each stretch's likeliest spot; words then decide."""
    needle = wording.lower()
    rough = []
    for document in documents:
        for start in range(0, len(document.text), _STRETCH):
            # Padded, or a document shorter than the wording would be looked for inside the wording.
            stretch = document.text[start : start + _STRETCH + 2 * len(needle)].lower().ljust(len(needle) + 1)
            if spot := fuzz.partial_ratio_alignment(needle, stretch, score_cutoff=_ROUGH_SIMILARITY):
                rough.append((spot.score, document, start + spot.dest_start, start + spot.dest_end))
    rough.sort(key=lambda spot: -spot[0])
    aligned = [_align(wording, document, start, end) for _, document, start, end in rough[:_ROUGH_CANDIDATES]]
    similarity, place = max(aligned, key=lambda pair: pair[0], default=(0, None))
    if place and similarity >= _ALTERED_SIMILARITY:
        return [place]
    resembling = [edition.whole_sentences(*place) for share, place in aligned if share >= _REWORDED_SIMILARITY]
    if not resembling:
        return []
    vectors = edition.embedder.embed_passages([wording, *(quote.text for quote in resembling)])
    cosines = vectors[1:] @ vectors[0]
    best = resembling[cosines.argmax()]
    return [(best.document, best.start, best.end)] if cosines.max() >= _SAME_MEANING else []


def _align(wording: str, document: Document, start: int, end: int) -> tuple[float, tuple[str, int, int]]:
    """The run of words around a spot that shares most with the wording, and how much it shares."""
    margin = len(wording) // 2 + 30
    offset = max(0, start - margin)
    around = document.text[offset : end + margin]
    ours, theirs = ([token for token in tokens(text) if token.is_word] for text in (around, wording))
    matcher = SequenceMatcher(None, _folded(ours), _folded(theirs), autojunk=False)
    blocks = matcher.get_matching_blocks()[:-1]
    best = (0.0, (document.name, start, end))
    for first in range(len(blocks)):
        for last in range(first, len(blocks)):
            opening, closing = blocks[first], blocks[last]
            shared = [token for block in blocks[first : last + 1] for token in ours[block.a : block.a + block.size]]
            low, high = opening.a, closing.a + closing.size
            similarity = 2 * _letters(shared) / (_letters(theirs) + max(_letters(theirs), _letters(ours[low:high])))
            if similarity > best[0]:
                # Words changed at either end are shown against the words that they replaced.
                low = _widened(around, ours, low, -1, opening.b)
                high = _widened(around, ours, high - 1, 1, len(theirs) - closing.b - closing.size)
                best = (similarity, (document.name, offset + ours[low].start, offset + ours[high].end))
    return best


def _widened(text: str, words: list[Token], index: int, step: int, count: int) -> int:
    """Move up to `count` words outwards, but not into another sentence."""
    for _ in range(count):
        if not 0 <= index + step < len(words):
            break
        left, right = sorted((index, index + step))
        if re.search(r"[.!?\n]", text[words[left].end : words[right].start]):
            break
        index += step
    return index


def _folded(words: list[Token]) -> list[str]:
    return [fold_accents(word.key) for word in words]


def _letters(words: list[Token]) -> int:
    return sum(word.end - word.start for word in words)
