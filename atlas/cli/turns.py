"""How a turn reads in a terminal. A book goes by its corpus's name there, which is what commands take."""

import shlex
from collections.abc import Callable, Iterable, Sequence

from rich.text import Text

from atlas import Comparison, Fragment, Quote, Statement, Turn
from atlas.cli.terminal import plain, write, write_table
from atlas.messages import say
from atlas.rendering import blocks
from atlas.rendering.layout import marked_runs, place
from atlas.rendering.receipt import Panel, Table, receipt_panels
from atlas.rendering.turns import Quotes, TurnLayout, behaviours
from ingest.progress import ignore

_DIFF = {"same": ("{}", ""), "omitted": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}
_STYLES = {
    "heading": "bold underline",
    "subheading": "bold underline",
    "meta": "dim",
    "notice": "yellow",
    "warning": "bold yellow",
    "finding": "bold",
    "note": "italic",
    "firm": "green",
    "doubtful": "bold yellow",
}

# Prints what stands beside a quote, given the parts of it that are marked.
WriteBeside = Callable[[Quote, Sequence[Quote]], None]


def reference(quote: Quote) -> Text:
    recognised = f"  {say('turn.recognised').en}" * quote.recognised
    return plain(f"{quote.corpus} {quote.ref}", "bold") + plain(f"  {place(quote)}".rstrip() + recognised, "dim")


def write_quote(quote: Quote, opening: str) -> None:
    write(plain(f"{opening}“{quote.text}”") + _citation(quote))


def write_statement(statement: Statement, beside: WriteBeside = ignore) -> None:
    write_blocks([Quotes("en").statement(statement)], beside)


def write_fragment(fragment: Fragment, marks: Sequence[Quote]) -> None:
    write_blocks(Quotes("en").passage(fragment, marks))


def write_turn(turn: Turn, *, with_statements: bool = True, beside: WriteBeside = ignore) -> None:
    layout = TurnLayout("en", turn)
    write_blocks(
        blocks.in_sequence([*layout.query(), *layout.body()], None if with_statements else "statement"), beside
    )
    window = " → ".join(turn.window)
    write(plain(f"{turn.status} · {turn.mode} · window: {window} · turn {turn.id} in {turn.conversation}", "dim"), "")


def write_comparison(comparison: Comparison) -> None:
    write_blocks([*TurnLayout("en", comparison.turns[0]).query(), behaviours(comparison, "en")])
    for turn in comparison.turns:
        write("", plain(f"{turn.mode} (turn {turn.id})", "bold underline"), "")
        write_blocks(TurnLayout("en", turn).body())


def write_receipt(turn: Turn) -> None:
    write_blocks([blocks.Receipt(receipt_panels(turn, "en"))])


def write_blocks(laid_out: Iterable[blocks.Block], beside: WriteBeside = ignore) -> None:
    for block in blocks.in_sequence(laid_out):
        match block:
            case blocks.Text(style, text, label, kind):
                opening = f"{label}{'.' if style == 'confidence' else ':'} " if label else ""
                line = plain(opening, "bold") + plain(text)
                line.stylize(_STYLES.get(kind) or _STYLES.get(style, ""))
                write(line, *[""] * (style in {"heading", "subheading", "confidence", "notice", "note"}))
            case blocks.Excerpt(quote, _, marks):
                if block.is_passage:
                    runs = (plain(text, "bold yellow" if marked else "") for text, marked in marked_runs(quote, marks))
                    write(plain(f"[{block.number}] " if block.number else "") + reference(quote), Text().join(runs))
                else:
                    write_quote(quote, "")
                beside(quote, marks)
                write("")
            case blocks.Difference(changes, source):
                runs = (plain(_DIFF[change.kind][0].format(change.text), _DIFF[change.kind][1]) for change in changes)
                key = (_DIFF[kind][0].format(say(f"wording.{kind}").en) for kind in ("omitted", "added"))
                write(Text(" ").join(runs) + _citation(source.quote), plain(" ".join(key), "dim"), "")
            case blocks.Lines(term):
                write(
                    plain(f"Every line: {shlex.join(['atlas', 'concordance', term.term, '-c', term.corpus])}", "dim"),
                    "",
                )
            case blocks.Grid():
                headings, *cells = block.cells()
                write_table(headings, cells)
            case blocks.Receipt(panels):
                write(plain(say("turn.receipt").en, "bold underline"))
                for panel in panels:
                    _write_panel(panel)


def _citation(quote: Quote) -> Text:
    return plain(f" ({quote.corpus} {quote.ref})" + f" {say('turn.recognised').en}" * quote.recognised, "dim")


def _write_panel(panel: Panel) -> None:
    title = plain(f"{panel.title}: ", "bold")
    if all(isinstance(item, str) for item in panel.items):
        write(*(title + plain(str(item)) for item in panel.items), "")
        return
    write(title)
    for item in panel.items:
        if isinstance(item, Table):
            write_table(item.headings, item.rows)
        else:
            write(item if isinstance(item, str) else item.text)
    write("")
