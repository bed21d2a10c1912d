"""A handout as a Markdown document."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from atlas.messages import Language, say
from atlas.rendering.bibliography import references
from atlas.rendering.blocks import Difference, Excerpt, Grid, Leaf, Receipt, Text, in_sequence
from atlas.rendering.escaping import printable
from atlas.rendering.handout import Handout
from atlas.rendering.layout import marked_runs, translated_runs
from atlas.rendering.receipt import Item, Table, Verbatim

# What Markdown or a common extension of it acts on: anywhere, or only at the start of a line.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|$~&#]|:(?=\S)|-(?=[->])|^[-+=]|(?<=\d)[.)](?= )|(?<=www)\.", re.MULTILINE)
_STYLES = {"heading": "## {}", "subheading": "### {}", "warning": "**{}**"}
_DIFF = {"same": "{}", "omitted": "**{}**", "added": "~~{}~~"}


def escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def as_markdown(handout: Handout) -> str:
    parts = [] if handout.kind == "turn" else [f"# {escaped(handout.title)}"]
    parts += chain.from_iterable(_block(block, handout) for block in in_sequence(handout.blocks))
    if cited := references(handout):
        parts.append(f"## {say('export.bibliography')[handout.language]}")
        parts += [f"{escaped(one.before)}*{escaped(one.title)}*{escaped(one.after)}" for one in cited]
    return printable("\n\n".join(parts)) + "\n"


def _block(block: Leaf, handout: Handout) -> Iterator[str]:
    language = handout.language
    match block:
        case Text(style, text, label):
            opening = f"**{escaped(label)}:** " if label else ""
            yield opening + _STYLES.get(style, "{}").format(escaped(text).replace("\n", "  \n"))
        case Excerpt(quote, _, marks):
            yield _excerpt(block, language)
            beside = handout.beside(quote)
            yield from (_excerpt(one, language) for one in beside.excerpts())
            if translation := beside.translation:
                label = escaped(say("translation.label", by=translation.by)[language])
                yield f"*{label}* {_marked(translated_runs(translation, quote, marks))}"
        case Difference(changes, source):
            yield " ".join(_DIFF[change.kind].format(escaped(change.text)) for change in changes)
            key = (_DIFF[kind].format(say(f"wording.{kind}")[language]) for kind in ("omitted", "added"))
            yield " · ".join([f"— {escaped(''.join(source.citation(language)))}", *key])
        case Grid():
            first, *rows = (" | ".join(map(escaped, row)) for row in block.cells())
            yield "\n".join(f"| {row} |" for row in [first, " | ".join("---" for _ in block.rows[0]), *rows])
        case Receipt(panels):
            yield f"### {say('turn.receipt')[language]}"
            for panel in panels:
                yield from (f"#### {panel.title}", *map(_item, panel.items))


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


def _excerpt(block: Excerpt, language: Language) -> str:
    lines = f"{_marked(marked_runs(block.quote, block.marks))}\n\n— {escaped(''.join(block.citation(language)))}"
    # Two spaces keep a verse's line breaks.
    return "\n".join(f"> {line}" if line else ">" for line in re.sub(r"(?<!\n)\n(?!\n)", "  \n", lines).split("\n"))
