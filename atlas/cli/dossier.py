"""`atlas dossier`."""

from itertools import islice
from typing import Annotated

import typer

from atlas import Atlas, AtlasError, Quote
from atlas.cli.exports import write_export
from atlas.cli.options import Beside, ExportFormat, ExportLanguage, Json, Output, Translate
from atlas.cli.terminal import plain, report, write, write_json, write_list, write_outcome
from atlas.cli.turns import reference
from atlas.dossier import Dossier
from atlas.rendering.handout import edition_remark

commands = typer.Typer(help="Keep quotes, put them in order, and export them.", no_args_is_help=True)
headings = typer.Typer(help="Add, rename, move and remove a dossier's headings.", no_args_is_help=True)
commands.add_typer(headings, name="heading")

Name = Annotated[str, typer.Argument(help="The dossier's name.")]
EntryId = Annotated[str, typer.Argument(metavar="ENTRY", help="Its id, which `atlas dossier show` prints.")]
Heading = Annotated[str | None, typer.Option(help="The heading that it stands under.")]
Position = Annotated[int, typer.Argument(min=1, help="1 is the first.")]
Sentences = Annotated[str | None, typer.Option(help="Only these of its sentences, such as 2 or 2-4.")]


@commands.command()
def add(
    name: Name,
    corpus: str,
    ref: Annotated[list[str], typer.Argument(metavar="REF...", help="One or more, or a list such as 'Jn 3,16; 14,6'.")],
    note: Annotated[str, typer.Option(help="Your own words about it.")] = "",
    heading: Heading = None,
    sentences: Sentences = None,
    as_json: Json = False,
) -> None:
    """Keep the text at each reference. The dossier is made if it is new. One wrong reference keeps none."""
    atlas = Atlas()
    quotes = [_narrowed(atlas, quote, sentences) for one in ref for quote in atlas.show_each(corpus, one)]
    entries = [atlas.dossier(name).add(quote, note, heading) for quote in quotes]
    if as_json:
        write_json(entries if entries[1:] else entries[0])
    else:
        write(*(f"Kept {entry.quote.corpus} {entry.quote.ref} as entry {entry.id}." for entry in entries))


def _narrowed(atlas: Atlas, quote: Quote, wanted: str | None) -> Quote:
    if wanted is None:
        return quote
    sentences = [sentence for sentence in atlas.sentences(quote) if sentence.overlaps(quote)]
    first, _, last = wanted.partition("-")
    last = last or first
    if not (first.isdecimal() and last.isdecimal() and 1 <= int(first) <= int(last) <= len(sentences)):
        raise AtlasError(f"{quote.ref} has {len(sentences)} sentences. Give a number or a range within those.")
    start, end = sentences[int(first) - 1].start, sentences[int(last) - 1].end
    return atlas.quote(quote.corpus, quote.document, start, end, quote.edition)


@commands.command("list")
def list_dossiers(as_json: Json = False) -> None:
    """List your dossiers."""
    found = Atlas().dossiers()
    empty = "There is no dossier yet. Start one with: atlas dossier add NAME CORPUS REF"
    write_list(found, ["Dossier", "Entries"], [(one.name, one.entries) for one in found], empty, as_json)


@commands.command()
def show(name: Name, as_json: Json = False) -> None:
    """Print a dossier's entries in order."""
    dossier = _existing(Atlas(), name)
    if as_json:
        write_json(dossier.entries())
        return
    entries = enumerate(dossier.entries(), 1)
    for heading in dossier.headings():
        if heading.title:
            write(plain(heading.title, "bold underline"), "")
        for position, entry in islice(entries, heading.entries):
            write(plain(f"{position}. ") + reference(entry.quote) + plain(f"  {entry.id}", "dim"), entry.quote.text)
            if entry.is_older:
                write(plain(edition_remark(entry, "en"), "yellow"))
            write(*([plain(f"Note: {entry.note}", "italic")] if entry.note else []), "")


@commands.command()
def edit(
    name: Name,
    entry: EntryId,
    note: Annotated[str | None, typer.Option(help="It replaces the note.")] = None,
    heading: Heading = None,
    update: Annotated[bool, typer.Option("--update", help="Cite the same words in today's edition.")] = False,
) -> None:
    """Change an entry's note, heading or edition."""
    dossier = _existing(Atlas(), name)
    (kept,) = dossier.entries(dossier.position(entry), 1)
    if update and kept.is_older and not kept.current:
        raise AtlasError(f"Today's edition of {kept.quote.corpus} does not have those words in one place.")
    dossier.edit(entry, note=note, heading=heading, quote=kept.current if update else None)


@commands.command()
def move(name: Name, entry: EntryId, position: Position) -> None:
    """Put an entry in another position."""
    _existing(Atlas(), name).move(entry, position - 1)


@commands.command()
def remove(name: Name, entry: EntryId) -> None:
    """Take an entry out. `undo` puts it back."""
    _existing(Atlas(), name).remove(entry)


@commands.command()
def undo(
    name: Name,
    forget: Annotated[bool, typer.Option("--forget", help="Instead, delete for good all that was removed.")] = False,
) -> None:
    """Put back the entry or the heading that was last removed."""
    if forget:
        _existing(Atlas(), name).forget_removed()
    else:
        removal = _existing(Atlas(), name).restore()
        report(f"Put back {removal.heading if removal.is_whole else removal.entries[0].quote.ref}.")


@headings.command("add")
def add_heading(name: Name, title: str) -> None:
    """Add a heading at the end. The dossier is made if it is new."""
    Atlas().dossier(name).add_heading(title)


@headings.command("rename")
def rename_heading(name: Name, title: str, new_title: str) -> None:
    """Give a heading another title."""
    _existing(Atlas(), name).rename_heading(title, new_title)


@headings.command("move")
def move_heading(name: Name, title: str, position: Position) -> None:
    """Put a heading, with its entries, in another position among the headings."""
    _existing(Atlas(), name).move_heading(title, position - 1)


@headings.command("remove")
def remove_heading(name: Name, title: str) -> None:
    """Take a heading out, with its entries. `atlas dossier undo` puts them back."""
    _existing(Atlas(), name).remove_heading(title)


@commands.command()
def export(
    name: Name,
    form: ExportFormat = None,
    output: Output = None,
    language: ExportLanguage = "en",
    beside: Beside = None,
    translate: Translate = None,
) -> None:
    """Write a dossier as a document, a spreadsheet or a bibliography."""
    atlas = Atlas()
    write_export(atlas, _existing(atlas, name), form, output, language, beside, translate)


@commands.command()
def rename(name: Name, new_name: str) -> None:
    """Give a dossier another name."""
    Atlas().dossier(name).rename(new_name)


@commands.command()
def delete(name: Name, as_json: Json = False) -> None:
    """Delete a dossier and its notes for good."""
    Atlas().dossier(name).delete()
    write_outcome({"deleted": name}, f"Deleted the dossier {name}.", as_json)


def _existing(atlas: Atlas, name: str) -> Dossier:
    (dossier := atlas.dossier(name)).require()
    return dossier
