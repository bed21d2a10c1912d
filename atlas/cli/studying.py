"""Commands that go through a whole book: `study`, `trace` and `contents`."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

import typer

from atlas import Atlas, AtlasError, Quote
from atlas.cli.counting import bars
from atlas.cli.options import Beside, Corpora, ExportLanguage, Json, Parts, Translate, by_corpus
from atlas.cli.terminal import (
    plain,
    progress_bar,
    report,
    stop_on_interrupt,
    write,
    write_json,
    write_list,
    write_table,
)
from atlas.cli.translations import Besides
from atlas.cli.turns import write_quote, write_statement
from atlas.messages import say
from atlas.studies import Bearer, Study

commands = typer.Typer()

Keep = Annotated[str | None, typer.Option(metavar="NAME", help="Keep the quotes in this dossier, under their titles.")]
_Item = TypeVar("_Item")


@commands.command()
def study(
    subject: Annotated[str, typer.Argument(help="In Spanish or English, such as 'la oración y la adoración'.")],
    corpora: Corpora,
    size: Annotated[int, typer.Option(help="At most this many quotes from each corpus.")] = 40,
    within: Parts = None,
    word: Annotated[list[str] | None, typer.Option(help="One of the book's words for it. Repeat it for all.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Print the rest of each topic too.")] = False,
    explain: Annotated[int | None, typer.Option(metavar="TOPIC", help="Have the model explain this topic.")] = None,
    language: ExportLanguage = "en",
    dossier: Keep = None,
    beside: Beside = None,
    translate: Translate = None,
    as_json: Json = False,
) -> None:
    """Outline all that the corpora say on a subject, in their own sentences."""
    atlas = Atlas()
    besides = Besides(atlas, corpora, beside, translate)
    found = atlas.study(subject, corpora, by_corpus(within, corpora), size, words=word)
    for notice in found.notices:
        report(notice.en)
    if explain is not None:
        topic = _numbered(found.topics, explain, "study.no_topic")
        with progress_bar() as progress, stop_on_interrupt() as stop:
            explanation = atlas.explain_topic(found, topic, language, stop=stop, progress=progress)
        if as_json:
            write_json(explanation)
        else:
            write(plain(topic.title, "bold underline"), "")
            for statement in explanation.statements:
                write_statement(statement, besides.write)
            write(*(plain(notice.en, "yellow") for notice in explanation.notices))
    elif as_json:
        write_json(found)
    else:
        _write_study(found, besides, every=every)
    if dossier is not None and found.topics:
        _keep(atlas, found, dossier)


def _write_study(found: Study, besides: Besides, *, every: bool) -> None:
    for coverage in (one for one in found.corpora if one.shown):
        counts = say("study.counts", found=coverage.found, grouped=coverage.grouped, shown=coverage.shown).en
        write(plain(f"{coverage.corpus}: ", "bold") + plain(counts), bars(coverage.dispersion))
        write(f"{say('study.words').en}: {', '.join(coverage.words)}.", "")
        for number, topic in enumerate(found.topics, 1):
            if topic.corpus == coverage.corpus:
                write(plain(f"{number}. {topic.title}", "bold underline"))
                _write_quotes([*topic.quotes, *(topic.rest if every else ())], besides)
                write(*([plain(f"  {topic.more} more (--all)", "dim")] if topic.more and not every else []), "")
        write(*([f"{say('study.related').en} {', '.join(coverage.related)}.", ""] if coverage.related else []))


@commands.command()
def trace(
    name: Annotated[str, typer.Argument(help="Of a person or a place, spelled in Spanish or English.")],
    corpus: Annotated[str, typer.Option("--corpus", "-c")],
    within: Parts = None,
    bearer: Annotated[
        int | None, typer.Option(metavar="N", help="Only this one. A dossier takes 1 if left out.")
    ] = None,
    join: Annotated[list[str] | None, typer.Option(metavar="'LABEL + LABEL'", help="Bearers that are one.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Print every mention of each scene.")] = False,
    dossier: Keep = None,
    beside: Beside = None,
    translate: Translate = None,
    as_json: Json = False,
) -> None:
    """Tell apart the bearers of a name, and list each one's scenes in the book's order."""
    atlas = Atlas()
    besides, groups = Besides(atlas, [corpus], beside, translate), [one.split(" + ") for one in join or ()]
    found = atlas.trace(name, corpus, by_corpus(within, [corpus]), join=groups)
    chosen = _numbered(found.bearers, 1 if bearer is None else bearer, "trace.no_such_bearer")
    wanted = found.bearers if bearer is None else [chosen]
    if as_json:
        write_json(found.model_copy(update={"bearers": wanted}))
    else:
        rows = [(n, one.label, len(one.mentions), len(one.scenes)) for n, one in enumerate(found.bearers, 1)]
        write_table(["", "Bearer", "Mentions", "Scenes"], rows)
        for one in wanted:
            write("", plain(one.label, "bold underline"))
            for scene in one.scenes:
                aside = "" if scene.acts else f" ({say('trace.only_named').en})"
                write(plain(scene.title + aside, "bold" if scene.acts else "dim"))
                _write_quotes(scene.mentions if every else [scene.quote], besides)
    if dossier is not None:
        _keep(atlas, chosen, dossier)


@commands.command()
def contents(
    corpus: str,
    search: Annotated[str, typer.Argument(help="Only the headings with these words, in Spanish or English.")] = "",
    as_json: Json = False,
) -> None:
    """List a corpus's headings, each with the reference at which it opens."""
    found = Atlas().contents(corpus, search=search)
    rows, empty = [(one.ref, one.title, one.section) for one in found], say("reader.no_heading", search=search).en
    write_list(found, ["Reference", "Document", "Section"], rows, empty, as_json)


def _numbered(items: Sequence[_Item], number: int, message: str) -> _Item:
    if not 1 <= number <= len(items):
        raise AtlasError(say(message, number=number, count=len(items)))
    return items[number - 1]


def _write_quotes(quotes: Sequence[Quote], besides: Besides) -> None:
    for quote in quotes:
        write_quote(quote, "  ")
        besides.write(quote, ())


def _keep(atlas: Atlas, found: Study | Bearer, name: str) -> None:
    dossier = atlas.dossier(name)
    report(say("study.kept", count=len(dossier.add_study(found)), name=dossier.name).en)
