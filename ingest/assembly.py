"""Joins a draft's lines into canonical text and gives every paragraph its reference."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from ingest.canonical import SOFT_HYPHEN, canonical
from ingest.documents import Document, Place
from ingest.drafts import Block, Draft, Line, Page
from ingest.hyphens import Spelling
from ingest.sentences import SENTENCE_END

PARAGRAPH_BREAK = "\n\n"


@dataclass(frozen=True, slots=True)
class _Run:
    """The text of a paragraph that lies on one page, with whatever joins it to the next run."""

    text: str
    page: Page | None


def assemble(draft: Draft, language: str, taken: Counter[str]) -> Document:
    """`taken` counts the references used so far in the corpus; one that recurs is numbered."""
    name = canonical(draft.name)
    spelling = Spelling((line.text for block in draft.blocks for line in block.lines), language)
    numbered: Counter[str] = Counter()
    texts: list[str] = []
    places: list[Place] = []
    offset = 0
    for block in draft.blocks:
        runs = _join_lines(block.lines, spelling)
        if not runs:
            continue
        ref = block.ref
        if ref is None:
            series = _label(name, runs[0].page)
            numbered[series] += 1
            ref = f"{series} ¶{numbered[series]}"
        taken[ref] += 1
        if taken[ref] > 1:
            ref = f"{ref} ({taken[ref]})"
        for run in runs:
            label = _label(name, run.page) if run.page and not block.ref else ref
            sheet = run.page.sheet if run.page else None
            places.append(Place(offset, offset + len(run.text.rstrip()), ref, label, canonical(block.section), sheet))
            offset += len(run.text)
        texts.append("".join(run.text for run in runs))
        offset += len(PARAGRAPH_BREAK)
    return Document(name, canonical(draft.title), PARAGRAPH_BREAK.join(texts), tuple(places))


def with_references(draft: Draft, pattern: re.Pattern[str] | None) -> Draft:
    """Start a paragraph wherever a line opens with `pattern`, and cite it by what matched."""
    if pattern is None:
        return draft
    blocks: list[Block] = []
    for block in (part for whole in draft.blocks for part in _split(whole, pattern) if part.lines):
        if blocks and _goes_on_overleaf(blocks[-1], block):
            blocks[-1].lines.extend(block.lines)
        else:
            blocks.append(block)
    return replace(draft, blocks=blocks)


def _goes_on_overleaf(before: Block, block: Block) -> bool:
    """A page may end with a sentence in the middle of a numbered paragraph."""
    left, reached = before.lines[-1].page, block.lines[0].page
    turns_page = left and reached and left.sheet < reached.sheet and before.section == block.section
    return bool(turns_page and before.ref and not block.ref and SENTENCE_END.search(block.lines[-1].text))


def _split(block: Block, pattern: re.Pattern[str]) -> Iterator[Block]:
    current = replace(block, lines=[])
    for line in block.lines:
        text = canonical(line.text)
        match = pattern.match(text)
        if match and current.lines and not SENTENCE_END.search(current.lines[-1].text.rstrip()):
            # A cross-reference that wrapping put at the start of a line goes on with its sentence.
            following = text[match.end() :].lstrip()[:1]
            match = None if following.islower() or following in tuple(".,;)") else match
        if match and (ref := match.groupdict().get("ref") or (match[1] if pattern.groups else match[0])):
            yield current
            current = Block([replace(line, text=text[match.end() :])], block.section, ref.strip())
        else:
            current.lines.append(line)
    yield current


def _label(name: str, page: Page | None) -> str:
    return f"{name}, p. {canonical(page.label)}" if page else name


def _join_lines(lines: list[Line], spelling: Spelling) -> list[_Run]:
    inked = [(line, text) for line in lines if (text := canonical(line.text))]
    pieces: list[_Run] = []
    for (line, text), (_, following) in pairwise([*inked, (Line(""), "")]):
        if following and not line.wrapped:
            text += "\n"
        elif following and not line.text.rstrip().endswith(SOFT_HYPHEN):
            text = spelling.join(text, following)
        pieces.append(_Run(text, line.page))
    pages = groupby(pieces, key=lambda piece: piece.page)
    return [_Run("".join(piece.text for piece in run), page) for page, run in pages]
