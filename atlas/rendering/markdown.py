"""Turns as a Markdown document."""

import re
from collections.abc import Iterator, Sequence

from atlas.library import Quote
from atlas.rendering.layout import term_summary, wording_summary
from atlas.turn import Turn
from atlas.wording import say

# What Markdown or a common extension of it acts on: anywhere, or only at the start of a line.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|$~&#]|:(?=\S)|-(?=[->])|^[-+=]|(?<=\d)[.)](?= )|(?<=www)\.", re.MULTILINE)


def escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def as_markdown(turns: Sequence[Turn]) -> str:
    return "\n\n".join(block for turn in turns for block in _blocks(turn))


def _blocks(turn: Turn) -> Iterator[str]:
    yield f"## {escaped(turn.question)}"
    editions = ", ".join(f"{used.corpus} (edition {used.edition})" for used in turn.receipt.editions)
    yield escaped(f"{turn.created:%Y-%m-%d %H:%M} UTC · {turn.mode} · {editions} · {turn.status} · turn {turn.id}")
    if turn.previous:
        yield f"Previous question: {escaped(turn.previous)}"
    yield from map(escaped, turn.notices)
    for term in turn.terms:
        yield escaped(f"{term.corpus}: {term_summary(term).en} First use:")
        yield _quotation(term.first_use)
    yield from (escaped(f"{report.corpus}: {wording_summary(report).en}") for report in turn.wordings)
    for statement in turn.statements:
        if statement.operation != "quote":
            yield f"**{say(f'operation.{statement.operation}').en}:** {escaped(statement.text)}"
        yield from (escaped(doubt.en) for doubt in statement.doubts)
        yield from map(_quotation, statement.quotes)
    if turn.fragments:
        yield "### Fragments"
        yield from map(_quotation, turn.fragments)


def _quotation(quote: Quote) -> str:
    lines = f"{escaped(quote.text)}\n\n— {escaped(f'{quote.corpus} {quote.ref}')}"
    # Two spaces keep a verse's line breaks.
    return "\n".join(f"> {line}" if line else ">" for line in re.sub(r"(?<!\n)\n(?!\n)", "  \n", lines).split("\n"))
