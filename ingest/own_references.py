"""Finds the references that a book prints at the start of its paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ingest.canonical import canonical
from ingest.drafts import Block, Draft
from ingest.language import SENTENCE_END

_HEADING_LINES = 2


def with_references(draft: Draft, pattern: re.Pattern[str] | None) -> Draft:
    """Start a paragraph wherever a line opens with `pattern`, and cite it by what matched."""
    if pattern is None:
        return draft
    blocks: list[Block] = []
    for block in (part for whole in draft.blocks for part in _split(whole, pattern) if part.lines):
        if blocks and blocks[-1].ref and not block.ref and _goes_on(blocks[-1], block):
            blocks[-1].lines.extend(block.lines)
        else:
            blocks.append(block)
    return replace(draft, blocks=blocks)


def _goes_on(before: Block, block: Block) -> bool:
    """A reference may stand alone above its text, and a page may end with a sentence in mid-paragraph."""
    if not any(line.text.strip() for line in before.lines):
        return True
    left, reached = before.lines[-1].page, block.lines[0].page
    turns_page = left and reached and left.sheet < reached.sheet and before.section == block.section
    return bool(turns_page and SENTENCE_END.search(block.lines[-1].text))


def _split(block: Block, pattern: re.Pattern[str]) -> Iterator[Block]:
    current = replace(block, lines=[])
    for line in block.lines:
        text = canonical(line.text)
        match = pattern.match(text)
        ref = match and (match.groupdict().get("ref") or (match[1] if pattern.groups else match[0]))
        if not (match and ref):
            current.lines.append(line)
            continue
        rest, is_next = text[match.end() :], _is_next(current.ref, ref)
        if not is_next and _is_cross_reference(current, rest):
            current.lines.append(line)
            continue
        yield from [current] if is_next else _with_heading_apart(current)
        current = Block([replace(line, text=rest)], block.section, ref.strip())
    yield current


def _is_next(before: str | None, ref: str) -> bool:
    earlier, later = (list(map(int, re.findall(r"\d{1,9}", one))) for one in (before or "", ref))
    return bool(earlier) and later == [*earlier[:-1], earlier[-1] + 1]


def _is_cross_reference(current: Block, rest: str) -> bool:
    """One that wrapping put at the start of a line goes on with its sentence."""
    is_mid_sentence = current.lines and not SENTENCE_END.search(current.lines[-1].text.rstrip())
    following = rest.lstrip()[:1]
    return bool(is_mid_sentence) and (following.islower() or following in tuple(".,;)"))


def _with_heading_apart(block: Block) -> list[Block]:
    """Where the numbering starts afresh, unpunctuated lines after the last sentence head the new section."""
    ends = [number for number, line in enumerate(block.lines, 1) if SENTENCE_END.search(line.text.rstrip())]
    heading = block.lines[ends[-1] :] if block.ref and ends else []
    if not 0 < len(heading) <= _HEADING_LINES or not all(line.text.rstrip()[-1:].isalnum() for line in heading):
        return [block]
    return [replace(block, lines=block.lines[: ends[-1]]), Block(heading, block.section)]
