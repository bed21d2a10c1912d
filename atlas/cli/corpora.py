"""Commands about corpora: `ingest`, `corpora`, `remove` and `show`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from atlas import Atlas, AtlasError
from atlas.cli.options import Beside, Json, Translate
from atlas.cli.terminal import report, run_job, write, write_json, write_outcome, write_table
from atlas.cli.translations import Besides
from atlas.cli.turns import reference
from atlas.errors import UnreadableFilesError
from atlas.library import corpus_name
from atlas.library.storage import write_whole
from corpora import catalog, catalog_name

commands = typer.Typer()


@commands.command()
def ingest(
    name: Annotated[str, typer.Argument(help="A name from the catalog, or one for your own corpus.")],
    paths: Annotated[list[str] | None, typer.Argument(help="Files, folders, a manifest, or a catalog archive.")] = None,
    language: Annotated[str | None, typer.Option(help="Such as es or en. Detected if left out.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Of text files that are not UTF-8.")] = None,
    password: Annotated[str | None, typer.Option(help="Of encrypted PDFs and zips. It is not stored.")] = None,
    ocr: Annotated[bool | None, typer.Option(help="Recognise scans. It does if Tesseract is installed.")] = None,
    skip_unreadable: Annotated[bool, typer.Option("--skip-unreadable", help="Go on without bad files.")] = False,
    book: Annotated[str | None, typer.Option(help="A book of the catalog, to install under this other name.")] = None,
    as_json: Json = False,
) -> None:
    """Read and index a corpus. Unchanged input is left as it is."""
    ingesting = partial(Atlas().ingest, name, paths or [], language=language, encoding=encoding, password=password)
    try:
        result = run_job(
            lambda progress: ingesting(ocr=ocr, skip_unreadable=skip_unreadable, book=book, progress=progress)
        )
    except UnreadableFilesError as error:
        raise AtlasError(f"{error}\nTo go on without them, add --skip-unreadable.") from error
    for warning in result.warnings:
        report(f"Warning: {warning}")
    if as_json:
        write_json(result)
    else:
        outcome = "published as" if result.changed else "unchanged, still"
        write(
            f"{result.name}: {result.paragraphs:,} paragraphs in {result.passages:,} passages; "
            f"{outcome} edition {result.edition}."
        )


@commands.command()
def corpora(as_json: Json = False) -> None:
    """List the installed corpora."""
    installed = Atlas().corpora()
    if as_json:
        write_json(installed)
        return
    if installed:
        write_table(
            ["Name", "Title", "Language", "Paragraphs", "Words", "Edition", "Translation of"],
            [
                (c.name, c.title, c.language, f"{c.paragraphs:,}", f"{c.words:,}", c.edition, c.translation_of or "")
                for c in installed
            ],
        )
    if others := sorted(catalog().keys() - {catalog_name(one.title, one.language) for one in installed}):
        report(f"In the catalog, not installed: {', '.join(others)}. Add one with: atlas ingest NAME")


@commands.command()
def remove(
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    cited_too: Annotated[
        bool, typer.Option("--cited-too", help="Also the text that is kept for saved quotes.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Delete a corpus. Saved turns and dossiers stay readable."""
    atlas = Atlas()
    if not yes:
        typer.confirm(f"Remove the corpus {corpus_name(name)}?", abort=True, err=True)
    before = atlas.disk_use(name)
    atlas.remove(name, cited_too=cited_too)
    freed = before - atlas.disk_use(name)
    write_outcome({"removed": name, "bytes": freed}, f"Removed {name}, which freed {freed / 1e6:,.1f} MB.", as_json)
    if corpus_name(name) in atlas.library.kept():
        report("Its whole text is still stored, because saved work quotes it. To delete that too, add --cited-too.")


@commands.command()
def show(
    name: str,
    ref: Annotated[str, typer.Argument(help="Such as 1:0.1, 1:0.1-3, T-2.1.3, 'lesson 121', 'Jn 3,16' or 'p. 12'.")],
    beside: Beside = None,
    translate: Translate = None,
    page: Annotated[Path | None, typer.Option(help="Write a PNG of its page in the PDF to this file.")] = None,
    password: Annotated[str | None, typer.Option(help="Of that PDF, if it is encrypted.")] = None,
    as_json: Json = False,
) -> None:
    """Print the text at a reference."""
    atlas = Atlas()
    # JSON and a page are of one quote.
    quotes = [atlas.show(name, ref)] if as_json or page else atlas.show_each(name, ref)
    if notice := atlas.reference_notice(ref):
        report(notice.en)
    if page:
        write_whole(page.expanduser(), atlas.page_image(quotes[0], password=password))
    besides = Besides(atlas, [quotes[0].corpus], beside, translate)
    for quote in quotes:
        if as_json:
            write_json(quote.model_dump() | besides.as_data(quote))
        else:
            write(reference(quote), quote.text)
            besides.write(quote)
    if besides.has_failed:
        raise typer.Exit(1)
