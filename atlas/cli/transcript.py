"""`atlas transcript`."""

import sys
from typing import Annotated

import typer

from atlas import Atlas
from atlas.cli.options import Json
from atlas.cli.terminal import plain, report, write, write_json, write_table
from atlas.cli.turns import write_receipt, write_turn
from atlas.messages import Language
from atlas.rendering.exports import EXPORTS, Format

commands = typer.Typer(help="Read, search, export and tidy the saved turns.", no_args_is_help=True)

AnyId = Annotated[str, typer.Argument(metavar="ID", help="A conversation's id, or a turn's.")]
CorpusFilter = Annotated[str | None, typer.Option("--corpus", "-c", help="Only turns that searched this corpus.")]
ModeFilter = Annotated[str | None, typer.Option("--mode", "-m", help="Only turns in this mode.")]


@commands.command("list")
def list_conversations(corpus: CorpusFilter = None, mode: ModeFilter = None, as_json: Json = False) -> None:
    """List conversations, most recent first."""
    found = Atlas().transcript.conversations(corpus=corpus, mode=mode)
    if as_json:
        write_json(found)
    elif found:
        rows = [(c.id, f"{c.updated.astimezone():%Y-%m-%d %H:%M}", c.turns, c.title) for c in found]
        write_table(["Conversation", "Last turn", "Turns", "Title"], rows)
    else:
        report("No saved conversation matches. Start one with: atlas ask QUESTION -c NAME")


@commands.command()
def show(
    any_id: AnyId,
    receipt: Annotated[bool, typer.Option("--receipt", help="Print each turn's receipt too.")] = False,
    as_json: Json = False,
) -> None:
    """Print turns exactly as they were."""
    turns = Atlas().transcript.find(any_id)
    if as_json:
        write_json(turns)
        return
    for turn in turns:
        write(plain(turn.question, "bold"), "")
        write_turn(turn)
        if receipt:
            write_receipt(turn)


@commands.command()
def search(text: str, corpus: CorpusFilter = None, mode: ModeFilter = None, as_json: Json = False) -> None:
    """Find turns by the words of their questions, answers and fragments."""
    turns = Atlas().transcript.search(text, corpus=corpus, mode=mode)
    if as_json:
        write_json(turns)
    elif turns:
        write_table(
            ["Turn", "Conversation", "Mode", "Question"], [(t.id, t.conversation, t.mode, t.question) for t in turns]
        )
    else:
        report("No saved turn has all those words.")


@commands.command()
def export(
    any_id: AnyId,
    form: Annotated[
        Format, typer.Option("--format", help="csv has the quotes; bibtex and ris, their sources.")
    ] = "markdown",
    language: Annotated[Language, typer.Option(help="Of Atlas's own words.")] = "en",
    as_json: Json = False,
) -> None:
    """Print turns with their receipts, or their quotes, or the sources of those."""
    exported = EXPORTS["json" if as_json else form].write(Atlas().transcript.find(any_id), language)
    sys.stdout.buffer.write(exported.encode())  # As bytes, so that each format keeps its own line ends.


@commands.command()
def rename(conversation: str, title: str) -> None:
    """Give a conversation another title."""
    Atlas().transcript.rename(conversation, title)


@commands.command()
def delete(conversation: str, as_json: Json = False) -> None:
    """Delete a conversation and its turns for good."""
    Atlas().transcript.delete(conversation)
    if as_json:
        write_json({"deleted": conversation})
    else:
        report(f"Deleted conversation {conversation}.")
