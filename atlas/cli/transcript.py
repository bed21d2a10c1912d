"""`atlas transcript`."""

from typing import Annotated

import typer

from atlas import Atlas
from atlas.cli.exports import write_export
from atlas.cli.options import Beside, ExportFormat, ExportLanguage, Json, Output, Translate
from atlas.cli.terminal import plain, report, write, write_json, write_json_list, write_list, write_outcome, write_table
from atlas.cli.turns import write_receipt, write_turn

commands = typer.Typer(help="Read, search, export and tidy the saved turns.", no_args_is_help=True)

AnyId = Annotated[str, typer.Argument(metavar="ID", help="A conversation's id, or a turn's.")]
CorpusFilter = Annotated[str | None, typer.Option("--corpus", "-c", help="Only turns that searched this corpus.")]
ModeFilter = Annotated[str | None, typer.Option("--mode", "-m", help="Only turns in this mode.")]


@commands.command("list")
def list_conversations(corpus: CorpusFilter = None, mode: ModeFilter = None, as_json: Json = False) -> None:
    """List conversations, most recent first."""
    found = Atlas().transcript.conversations(corpus=corpus, mode=mode)
    rows = [(c.id, f"{c.updated.astimezone():%Y-%m-%d %H:%M}", c.turns, c.title) for c in found]
    empty = "No saved conversation matches. Start one with: atlas ask QUESTION -c NAME"
    write_list(found, ["Conversation", "Last turn", "Turns", "Title"], rows, empty, as_json)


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
def search(
    text: str,
    corpus: CorpusFilter = None,
    mode: ModeFilter = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The most recent ones: 50, or with --json all.")] = None,
    as_json: Json = False,
) -> None:
    """Find turns by the words of their questions, answers and fragments."""
    transcript = Atlas().transcript
    if as_json:
        write_json_list(transcript.search_each(text, corpus=corpus, mode=mode, limit=limit))
    elif found := transcript.matches(text, corpus=corpus, mode=mode, limit=limit or 50):
        rows = [(one.id, one.conversation, one.mode, one.question) for one in found]
        write_table(["Turn", "Conversation", "Mode", "Question"], rows)
        if (total := transcript.count_matches(text, corpus=corpus, mode=mode)) > len(found):
            report(f"{len(found):,} of {total:,} turns are shown. See more with --limit.")
    else:
        report("No saved turn has all those words.")


@commands.command()
def export(
    any_id: AnyId,
    form: ExportFormat = None,
    output: Output = None,
    language: ExportLanguage = "en",
    beside: Beside = None,
    translate: Translate = None,
    as_json: Json = False,
) -> None:
    """Export turns with their receipts, or their quotes, or the sources of those."""
    atlas = Atlas()
    write_export(atlas, atlas.transcript.find(any_id), "json" if as_json else form, output, language, beside, translate)


@commands.command()
def rename(conversation: str, title: str) -> None:
    """Give a conversation another title."""
    Atlas().transcript.rename(conversation, title)


@commands.command()
def delete(conversation: str, as_json: Json = False) -> None:
    """Delete a conversation and its turns for good."""
    Atlas().transcript.delete(conversation)
    write_outcome({"deleted": conversation}, f"Deleted conversation {conversation}.", as_json)
