"""A handout as a Markdown document."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from atlas.library import Quote
from atlas.messages import say
from atlas.rendering.bibliography import references
from atlas.rendering.escaping import printable
from atlas.rendering.handout import Block, Difference, Handout, Quotation, turn_blocks
from atlas.rendering.layout import marked_runs, translated_runs
from atlas.rendering.receipt import Item, Table, Verbatim, receipt_panels

# What Markdown or a common extension of it acts on: anywhere, or only at the start of a line.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|$~&#]|:(?=\S)|-(?=[->])|^[-+=]|(?<=\d)[.)](?= )|(?<=www)\.", re.MULTILINE)
_STYLES = {"heading": "## {}", "subheading": "### {}", "warning": "**{}**"}
_DIFF = {"same": "{}", "omitted": "**{}**", "added": "~~{}~~"}


def escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def as_markdown(handout: Handout) -> str:
    language, parts = handout.language, [] if handout.turns else [f"# {escaped(handout.title)}"]
    for turn in handout.turns:
        parts += chain.from_iterable(_block(block, handout) for block in turn_blocks(turn, language))
        parts.append(f"### {say('turn.receipt')[language]}")
        for panel in receipt_panels(turn, language):
            parts += [f"#### {panel.title}", *map(_item, panel.items)]
    if not handout.turns:
        parts += chain.from_iterable(_block(block, handout) for block in handout.blocks)
        parts += [f"## {say('export.bibliography')[language]}", *map(escaped, references(handout))]
    return printable("\n\n".join(parts)) + "\n"


def _block(block: Block, handout: Handout) -> Iterator[str]:
    language = handout.language
    if isinstance(block, Quotation):
        yield _quotation(marked_runs(block.quote, block.marks), block.quote, block.book.title)
        beside = handout.beside(block.quote)
        for quote in beside.counterparts:
            yield _quotation([(quote.text, False)], quote, beside.book.title if beside.book else quote.corpus)
        if translation := beside.translation:
            label = escaped(say("translation.label", by=translation.by)[language])
            yield f"*{label}* {_marked(translated_runs(translation, block.quote, block.marks))}"
    elif isinstance(block, Difference):
        yield " ".join(_DIFF[change.kind].format(escaped(change.text)) for change in block.changes)
        yield " · ".join(_DIFF[kind].format(say(f"wording.{kind}")[language]) for kind in ("omitted", "added"))
    else:
        label = f"**{escaped(block.label)}:** " if block.label else ""
        yield label + _STYLES.get(block.style, "{}").format(escaped(block.text).replace("\n", "  \n"))


def _item(item: Item) -> str:
    if isinstance(item, Verbatim):
        return _verbatim(item.text)
    if not isinstance(item, Table):
        return escaped(item)
    named = (
        map(": ".join, zip(item.headings, row, strict=True)) if item.headings else [": ".join(row)] for row in item.rows
    )
    return "\n".join(f"- {escaped('; '.join(cells))}" for cells in named)


def _verbatim(text: str) -> str:
    """The fence is longer than any run of backticks inside."""
    fence = "`" * (max(map(len, re.findall("`+", text + " ``"))) + 1)
    return f"{fence}\n{text}\n{fence}"


def _marked(runs: Iterable[tuple[str, bool]]) -> str:
    """Bold cannot run over a line's end."""
    return "".join(
        re.sub(r"\S(?:.*\S)?", r"**\g<0>**", escaped(text)) if mark else escaped(text) for text, mark in runs
    )


def _quotation(runs: Iterable[tuple[str, bool]], quote: Quote, book: str) -> str:
    lines = f"{_marked(runs)}\n\n— {escaped(f'{book}, {quote.ref}')}"
    # Two spaces keep a verse's line breaks.
    return "\n".join(f"> {line}" if line else ">" for line in re.sub(r"(?<!\n)\n(?!\n)", "  \n", lines).split("\n"))
