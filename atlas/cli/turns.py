"""How a turn reads in a terminal."""

from collections.abc import Sequence

from rich.text import Text

from atlas import Comparison, Fragment, Quote, Statement, Turn
from atlas.cli.terminal import plain, write, write_json, write_table
from atlas.messages import say
from atlas.rendering.layout import (
    confidence_line,
    is_only_marks,
    marked_runs,
    place,
    plan_line,
    term_summary,
    turn_reading,
    wording_summary,
)

_DIFF = {"same": ("{}", ""), "omitted": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}


def reference(quote: Quote) -> Text:
    return plain(f"{quote.corpus} {quote.ref}", "bold") + plain(f"  {place(quote)}".rstrip(), "dim")


def write_statement(statement: Statement) -> None:
    if statement.operation != "quote":
        write(plain(f"{say(f'operation.{statement.operation}').en}: ", "bold") + plain(statement.text))
    write(*(plain(f"  {doubt.en}", "yellow") for doubt in statement.doubts))
    indent = "" if statement.operation == "quote" else "    "
    for quote in statement.quotes:
        write(plain(f"{indent}“{quote.text}”") + plain(f" ({quote.corpus} {quote.ref})", "dim"))
    write("")


def write_turn(turn: Turn, *, with_statements: bool = True) -> None:
    write(*(plain(line.en, "dim") for line in (turn_reading(turn), plan_line(turn.receipt.queries)) if line))
    if turn.confidence:
        write(plain(confidence_line(turn.confidence).en, "green" if turn.confidence == "firm" else "bold yellow"), "")
    for term in turn.terms:
        write(
            f"{term.corpus}: {term_summary(term).en}", f"First use, {term.first_use.ref}: “{term.first_use.text}”", ""
        )
    for report in turn.wordings:
        write(plain(f"{report.corpus}: {wording_summary(report).en}", "bold"))
        for match in report.matches if report.verdict == "altered" else []:
            runs = (plain(_DIFF[change.kind][0].format(change.text), _DIFF[change.kind][1]) for change in match.diff)
            write(Text(" ").join(runs), plain("[-only in the source-] {+only in your wording+}", "dim"))
        write("")
    only_marks = is_only_marks(turn)
    if with_statements and not only_marks:
        for statement in turn.statements:
            write_statement(statement)
    if turn.fragments and not only_marks:
        write(plain("Fragments", "bold underline"), "")
    for row, numbers in enumerate(turn.pairs or [list(range(1, len(turn.fragments) + 1))], 1):
        if turn.pairs:
            write(plain(f"Pair {row}" if len(numbers) > 1 else "Unpaired", "bold underline"))
        for number in numbers:
            write_fragment(turn.fragments[number - 1], turn.cited(), f"[{number}] ")
    write(*(plain(notice, "yellow") for notice in turn.notices))
    if turn.nearest:
        write("", plain(say("turn.nearest").en, "bold underline"), "")
        for fragment in turn.nearest:
            write(reference(fragment), plain(fragment.text, "dim"), "")
    window = " → ".join(turn.window)
    write(plain(f"{turn.status} · {turn.mode} · window: {window} · turn {turn.id} in {turn.conversation}", "dim"), "")


def write_fragment(fragment: Fragment, marks: Sequence[Quote], label: str = "") -> None:
    runs = (plain(text, "bold yellow" if marked else "") for text, marked in marked_runs(fragment, marks))
    write(plain(label) + reference(fragment), Text().join(runs), "")


def write_receipt(turn: Turn) -> None:
    receipt = turn.receipt
    write(plain("Receipt", "bold underline"))
    write(*(f"Corpus {used.corpus}: edition {used.edition}, embedder {used.embedder}" for used in receipt.editions))
    write(*(f"Within {corpus}: {'; '.join(parts)}" for corpus, parts in turn.within.items()))
    write(*(f"Fragment {n}: {f.ref}, score {f.score}, {f.scores}" for n, f in enumerate(turn.fragments, 1)))
    write(f"Mode {turn.mode} allowed: {', '.join(receipt.mode.allowed)}")
    write(f"Model: {receipt.model or 'none'}. Tokens: {receipt.tokens}. Seconds: {receipt.seconds}.")
    if turn.request:
        write("Request:")
        write_json(turn.request)
        write("Reply:", receipt.reply or "")
    write(*(f"Withheld: {line.line}\n  {line.reason}" for line in turn.withheld))
    write(*(f"Not sent: {item.en}" for item in receipt.not_sent), "")


def write_comparison(comparison: Comparison) -> None:
    def counted(operations: dict[str, int]) -> str:
        return ", ".join(f"{name} ×{count}" for name, count in operations.items()) or "none"

    behaviours = comparison.behaviours
    write_table(
        ["", *(behaviour.mode for behaviour in behaviours)],
        [
            ["Status", *(turn.status for turn in comparison.turns)],
            ["Confidence", *(turn.confidence or "" for turn in comparison.turns)],
            ["Used", *(counted(behaviour.used) for behaviour in behaviours)],
            ["Withheld", *(counted(behaviour.withheld) for behaviour in behaviours)],
            ["Sentences", *(" ".join(behaviour.cited) or "none" for behaviour in behaviours)],
        ],
    )
    write("", say("compare.same" if comparison.same_fragments else "compare.own").en, "")
    for turn in comparison.turns:
        write(plain(f"{turn.mode} (turn {turn.id})", "bold underline"), *turn.notices, "")
        for statement in turn.statements:
            write_statement(statement)
