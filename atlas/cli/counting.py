"""Commands that count words: `concordance`, `collocates` and `keywords`."""

from typing import Annotated

import typer

from atlas import Atlas
from atlas.cli.exports import write_export
from atlas.cli.options import Beside, Corpora, ExportFormat, ExportLanguage, Json, Output, Parts, by_corpus
from atlas.cli.terminal import plain, report, write, write_json, write_list
from atlas.cli.translations import Besides
from atlas.concordance import Order, Stretch
from atlas.messages import say

commands = typer.Typer()

Term = Annotated[str, typer.Argument(help="A word or a phrase, or several joined by OR, AND, NOT or NEAR/5.")]
Corpus = Annotated[str, typer.Option("--corpus", "-c")]
Stem = Annotated[bool, typer.Option("--stem", help="Count its other forms too, accents aside.")]
Limit = Annotated[int, typer.Option(min=0, help="How many to print.")]

_CONTEXT = 36
_BARS = " ▁▂▃▄▅▆▇█"


@commands.command()
def concordance(
    term: Term,
    corpora: Corpora,
    stem: Stem = False,
    within: Parts = None,
    sort: Annotated[Order, typer.Option(help="In the book's order, or by the words on one side.")] = "book",
    offset: Annotated[int, typer.Option(min=0, help="How many lines to skip.")] = 0,
    limit: Limit = 100,
    every_line: Annotated[bool, typer.Option("--all", help="Print every line.")] = False,
    beside: Beside = None,
    form: ExportFormat = None,
    output: Output = None,
    language: ExportLanguage = "en",
    as_json: Json = False,
) -> None:
    """Count every occurrence of a word or phrase, and show each in its context. An export has every line."""
    atlas, parts, exports = Atlas(), by_corpus(within, corpora), bool(form or output)
    found = atlas.concordance(
        term,
        corpora,
        stem=stem,
        within=parts,
        sort=sort,
        offset=offset,
        limit=None if every_line or exports else limit,
    )
    for notice in found.notices:
        report(notice.en)
    if exports:
        write_export(atlas, found, form, output, language, beside)
        return
    besides = Besides(atlas, corpora, beside, None)
    if as_json:
        write_json(found)
        return
    for line in found.lines:
        ref = line.ref if len(found.corpora) == 1 else f"{line.corpus} {line.ref}"
        left, right = line.left[-_CONTEXT:].rjust(_CONTEXT), line.right[:_CONTEXT].ljust(_CONTEXT)
        write(plain(left) + plain(line.text.replace("\n", " "), "bold") + plain(right) + plain(f"  {ref}", "dim"))
        besides.write(line)
    for tally in found.corpora:
        write(
            f"{tally.corpus}: {tally.total:,} in {tally.words:,} words.",
            *([bars(tally.dispersion)] if tally.total else []),
        )
        if related := {one.word: one.count for one in atlas.related_words(term, tally.corpus, within=tally.within)}:
            write(f"The book's related words: {', '.join(f'{word} ({count:,})' for word, count in related.items())}.")
    if len(found.lines) < found.total:
        report(f"{len(found.lines):,} of {found.total:,} lines are shown. See the others with --offset or --all.")
    elif not (found.total or stem or found.notices):
        report("Accents and endings must match. To count other forms too, add --stem.")


def bars(dispersion: list[Stretch]) -> str:
    most = max(stretch.count for stretch in dispersion)
    return "".join(_BARS[-(-stretch.count * (len(_BARS) - 1) // most)] for stretch in dispersion)


@commands.command()
def collocates(
    term: Term, corpus: Corpus, stem: Stem = False, within: Parts = None, limit: Limit = 25, as_json: Json = False
) -> None:
    """List the words that stand near a term more often than chance would have it."""
    found = Atlas().collocates(term, corpus, stem=stem, within=by_corpus(within, [corpus]), limit=limit)
    rows = [(c.word, c.count, c.frequency, c.log_likelihood) for c in found]
    write_list(found, ["Word", "Near the term", "In all", "G²"], rows, say("concordance.no_words").en, as_json)


@commands.command()
def keywords(
    corpus: Corpus,
    against: Annotated[str, typer.Option(help="The corpus to compare it with.")],
    within: Parts = None,
    against_within: Annotated[list[str] | None, typer.Option(help="Only this part of the other corpus.")] = None,
    limit: Limit = 25,
    as_json: Json = False,
) -> None:
    """List the words that set one corpus apart from another."""
    found = Atlas().keywords(
        corpus, against, within=by_corpus(within, [corpus]), against_within=against_within, limit=limit
    )
    rows = [(k.word, k.count, k.other_count, k.log_likelihood, k.log_ratio) for k in found]
    write_list(found, ["Word", corpus, against, "G²", "Log ratio"], rows, say("concordance.no_words").en, as_json)
