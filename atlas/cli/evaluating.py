"""`atlas eval`."""

from pathlib import Path
from typing import Annotated

import typer

from atlas import Atlas
from atlas.cli.options import Json
from atlas.cli.terminal import progress_bar, report, write, write_json, write_table

commands = typer.Typer()


@commands.command("eval")
def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="With queries.jsonl and qrels.tsv, as in BEIR.")],
    corpus: Annotated[
        str | None, typer.Option("--corpus", "-c", help="An installed corpus, in place of corpus.jsonl.")
    ] = None,
    queries: Annotated[Path | None, typer.Option(help="Another file of questions.")] = None,
    off_topic: Annotated[list[Path] | None, typer.Option(help="Questions that should get no answer.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Ask only this many, chosen with a fixed seed.")] = None,
    as_json: Json = False,
) -> None:
    """Score the search on labelled questions."""
    with progress_bar() as progress:
        result = Atlas().evaluate(
            folder, corpus, queries=queries, off_topic=off_topic or [], sample=sample, progress=progress
        )
    for notice in result.notices:
        report(notice)
    if as_json:
        write_json(result)
        return

    def cell(row: str, metric: str) -> str:
        found = result.rows[row].get(metric)
        return f"{found.value:.3f} ({found.low:.3f}–{found.high:.3f})" if found else ""

    write_table(
        ["Metric", "Questions", *result.rows],
        [
            [metric, found.questions, *(cell(row, metric) for row in result.rows)]
            for metric, found in result.rows["default"].items()
        ],
    )
    write(f"{result.corpus}, edition {result.edition}. In brackets, 95% confidence intervals.")
