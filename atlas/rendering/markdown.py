"""Turns as a Markdown document."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from atlas.library import Quote
from atlas.messages import Language, say
from atlas.rendering.escaping import as_json, printable
from atlas.rendering.layout import confidence_line, term_summary, turn_reading, wording_summary
from atlas.turn import Turn

# What Markdown or a common extension of it acts on: anywhere, or only at the start of a line.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|$~&#]|:(?=\S)|-(?=[->])|^[-+=]|(?<=\d)[.)](?= )|(?<=www)\.", re.MULTILINE)
_DIFF = {"same": "{}", "omitted": "**{}**", "added": "~~{}~~"}


def escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def as_markdown(turns: Sequence[Turn], language: Language = "en") -> str:
    blocks = (block for turn in turns for block in chain(_answer(turn, language), _receipt(turn, language)))
    return printable("\n\n".join(blocks)) + "\n"


def _answer(turn: Turn, language: Language) -> Iterator[str]:
    status = say(f"status.{turn.status}")[language]
    yield f"## {escaped(turn.question)}"
    yield escaped(f"{turn.created:%Y-%m-%d %H:%M} UTC · {turn.mode} · {', '.join(turn.corpora)} · {status}")
    if turn.previous:
        yield f"{say('turn.after')[language]} {escaped(turn.previous)}"
    if reading := turn_reading(turn):
        yield escaped(reading[language])
    if turn.confidence:
        yield f"**{confidence_line(turn.confidence)[language]}**"
    yield from (escaped(notice[language]) for notice in turn.localized_notices)
    for term in turn.terms:
        yield escaped(f"{term.corpus}: {term_summary(term)[language]} {say('term.first_use')[language]}:")
        yield _quotation(term.first_use)
    for report in turn.wordings:
        yield escaped(f"{report.corpus}: {wording_summary(report)[language]}")
        for match in report.matches if report.verdict == "altered" else ():
            yield " ".join(_DIFF[change.kind].format(escaped(change.text)) for change in match.diff)
            yield " · ".join(_DIFF[kind].format(say(f"wording.{kind}")[language]) for kind in ("omitted", "added"))
    for statement in turn.statements:
        if statement.operation != "quote":
            yield f"**{say(f'operation.{statement.operation}')[language]}:** {escaped(statement.text)}"
        yield from (escaped(doubt[language]) for doubt in statement.doubts)
        yield from map(_quotation, statement.quotes)
    if turn.fragments:
        yield f"### {say('turn.fragments')[language]}"
        yield from map(_quotation, turn.fragments)
    if turn.nearest:
        yield f"### {say('turn.nearest')[language]}"
        yield from map(_quotation, turn.nearest)


def _receipt(turn: Turn, language: Language) -> Iterator[str]:
    receipt = turn.receipt
    facts = {
        "turn": [turn.id],
        "edition": [f"{used.corpus} {used.edition} ({used.embedder})" for used in receipt.editions],
        "within": [f"{corpus} {part}" for corpus, parts in turn.within.items() for part in parts],
        "mode": [f"{turn.mode} ({', '.join(receipt.mode.allowed)})"],
        "scores": [f"{fragment.ref} {fragment.score:.2f}" for fragment in turn.fragments],
        "model": [receipt.model] if receipt.model else [],
        "not_sent": [" ".join(item[language] for item in receipt.not_sent)],
    }
    yield f"### {say('turn.receipt')[language]}"
    yield "\n".join(
        f"- {say(f'receipt.{name}')[language]}: {escaped('; '.join(values))}"
        for name, values in facts.items()
        if values
    )
    if turn.request:
        yield from (f"{say('receipt.request')[language]}:", _verbatim(as_json(turn.request)))
        yield from (f"{say('receipt.reply')[language]}:", _verbatim(receipt.reply or ""))
    for line in turn.withheld:
        yield from (f"{say('compare.withheld')[language]}: {escaped(line.explanation[language])}", _verbatim(line.line))


def _verbatim(text: str) -> str:
    """The fence is longer than any run of backticks inside."""
    fence = "`" * (max(map(len, re.findall("`+", text + " ``"))) + 1)
    return f"{fence}\n{text}\n{fence}"


def _quotation(quote: Quote) -> str:
    lines = f"{escaped(quote.text)}\n\n— {escaped(f'{quote.corpus} {quote.ref}')}"
    # Two spaces keep a verse's line breaks.
    return "\n".join(f"> {line}" if line else ">" for line in re.sub(r"(?<!\n)\n(?!\n)", "  \n", lines).split("\n"))
