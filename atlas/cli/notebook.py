"""`atlas notebook`, `atlas dream` and `atlas mcp`."""

from typing import TYPE_CHECKING, Annotated

import typer

from atlas import Atlas
from atlas.cli.options import Json
from atlas.cli.terminal import plain, report, write, write_json, write_list, write_outcome, write_table
from atlas.messages import say

if TYPE_CHECKING:
    from atlas.notebook import Remembered

commands = typer.Typer(help="Keep notes between conversations. Off until enabled.", no_args_is_help=True)
top_level = typer.Typer()

Name = Annotated[str, typer.Option("--notebook", metavar="NAME", help="One for each project or assistant.")]
Id = Annotated[str, typer.Argument(metavar="ID")]
Sentence = Annotated[str, typer.Argument(metavar="TEXT", help="One sentence that makes sense on its own.")]
Insist = Annotated[bool, typer.Option("--insist", help="Save it even if a note has nearly the same words.")]
Learn = Annotated[
    bool | None,
    typer.Option("--learn/--no-learn", help="Consolidate your later conversations into it. On for `default`."),
]


@commands.command()
def enable(learn: Learn = None, name: Name = "default", as_json: Json = False) -> None:
    """Turn a notebook on, creating it if it is new."""
    Atlas().notebook(name).enable(learn=learn)
    status(name, as_json)


@commands.command()
def disable(name: Name = "default", as_json: Json = False) -> None:
    """Stop all use of a notebook. Its entries are kept."""
    Atlas().notebook(name).disable()
    status(name, as_json)


@commands.command()
def status(name: Name = "default", as_json: Json = False) -> None:
    """Say whether a notebook is on, and whether it learns from conversations."""
    found = Atlas().notebook(name).status()
    if as_json:
        write_json(found)
    elif found.enabled:
        learning = "learns from your questions" if found.learns else "does not learn from conversations"
        write(f"The notebook '{found.name}' is enabled, and {learning}.")
    else:
        write(f"The notebook '{found.name}' is disabled. Nothing uses its entries.")


@commands.command()
def names(as_json: Json = False) -> None:
    """List your notebooks."""
    atlas = Atlas()
    found = [atlas.notebook(name).status() for name in atlas.notebooks.names(atlas.owner)]
    rows = [(one.name, "enabled" if one.enabled else "disabled") for one in found]
    write_list(found, ["Name", "State"], rows, "There is no notebook. Start one with: atlas notebook enable", as_json)


@commands.command()
def rename(
    new_name: Annotated[str, typer.Argument(metavar="NEW")], name: Name = "default", as_json: Json = False
) -> None:
    """Give a notebook another name."""
    renamed = Atlas().notebook(name).rename(new_name)
    write_outcome(renamed.status(), f"The notebook is now called '{renamed.name}'.", as_json)


@commands.command()
def delete(
    name: Name = "default",
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a notebook and all its entries for good."""
    notebook = Atlas().notebook(name)
    if not yes:
        typer.confirm(f"Delete the notebook '{notebook.name}' and everything in it?", abort=True, err=True)
    notebook.delete()
    write_outcome({"deleted": notebook.name}, f"Deleted the notebook '{notebook.name}'.", as_json)


@commands.command()
def remember(
    text: Sentence,
    instruction: Annotated[bool, typer.Option("--instruction", help="It goes with every recall.")] = False,
    name: Name = "default",
    as_json: Json = False,
    insist: Insist = False,
) -> None:
    """Save a note unless it is already there, and show the similar ones."""
    _write_saved(Atlas().notebook(name).remember(text, instruction=instruction, insist=insist), as_json)


@commands.command()
def replace(note_id: Id, text: Sentence, name: Name = "default", as_json: Json = False, insist: Insist = False) -> None:
    """Put a new wording in a note's place. The old one stays as history."""
    saved = Atlas().notebook(name).replace(note_id, text, insist=insist)
    _write_saved(saved, as_json)
    if saved.duplicate and saved.id != note_id:
        report(f"That note takes the place of {note_id}, which stays as history.")


@commands.command()
def forget(entry_id: Id, name: Name = "default", as_json: Json = False) -> None:
    """Delete for good a note with its history, an episode, a fact or a pattern."""
    Atlas().notebook(name).forget(entry_id)
    write_outcome({"forgotten": entry_id}, f"Forgot {entry_id}.", as_json)


@commands.command()
def restore(note_id: Id, name: Name = "default", as_json: Json = False) -> None:
    """Bring back an archived note."""
    write_outcome(Atlas().notebook(name).restore(note_id), f"Restored {note_id}.", as_json)


@commands.command()
def recall(question: str, name: Name = "default", as_json: Json = False) -> None:
    """Show the instructions, and whatever bears on a question."""
    found = Atlas().notebook(name).recall(question)
    if as_json:
        write_json(found)
        return
    rows = [
        *((note.id, "instruction", note.created.astimezone().date(), "", note.text) for note in found.instructions),
        *((note.id, "note", note.created.astimezone().date(), f"{note.score:.2f}", note.text) for note in found.notes),
        *((f.id, "inferred", f.mentioned.astimezone().date(), "", f"{f.label.en}: {f.value}") for f in found.facts),
        *((one.id, "episode", one.ended.astimezone().date(), "", one.summary) for one in found.episodes),
    ]
    if rows:
        write_table(["Id", "Kind", "Date", "Score", "Text"], rows)
    for notice in [*([] if found.notes else [say("recall.nothing").en]), *found.notices]:
        report(notice)


@commands.command("list")
def list_notes(
    archived: Annotated[bool, typer.Option("--archived", help="Only the archived notes.")] = False,
    every: Annotated[bool, typer.Option("--all", help="The archived and the replaced too.")] = False,
    name: Name = "default",
    as_json: Json = False,
) -> None:
    """List the notes."""
    notes = Atlas().notebook(name).notes(None if every else "archived" if archived else "active")
    rows = [
        (n.id, n.kind.replace("fact", "note"), n.state, (n.retired or n.created).astimezone().date(), n.text)
        for n in notes
    ]
    empty = "No note is archived." if archived else "There are no notes. Save one with: atlas notebook remember TEXT"
    write_list(notes, ["Id", "Kind", "State", "Since", "Text"], rows, empty, as_json)


@commands.command()
def index(name: Name = "default", as_json: Json = False) -> None:
    """Print one short line a note: what an assistant loads first."""
    found = Atlas().notebook(name).index()
    rows = [(entry.id, entry.line) for entry in [*found.instructions, *found.notes]]
    write_list(found, ["Id", "Line"], rows, "There are no notes. Save one with: atlas notebook remember TEXT", as_json)
    if found.omitted:
        report(say("recall.omitted", count=found.omitted).en)


@commands.command()
def episodes(name: Name = "default", as_json: Json = False) -> None:
    """List the conversations that dream has summarised."""
    found = Atlas().notebook(name).episodes()
    rows = [(one.id, one.ended.astimezone().date(), one.outcome, one.sentiment, one.summary) for one in found]
    write_list(found, ["Id", "Date", "Outcome", "Sentiment", "Summary"], rows, say("episode.none").en, as_json)


@commands.command()
def facts(name: Name = "default", as_json: Json = False) -> None:
    """List what dream has inferred."""
    found = Atlas().notebook(name).facts()
    rows = [(f.id, f.key, f.value, f"{f.confidence:.2f}", f.mentions, "dormant" if f.dormant else "") for f in found]
    empty = "Nothing has been inferred yet. Facts come from episodes: atlas dream"
    write_list(found, ["Id", "Key", "Inferred value", "Confidence", "Mentions", ""], rows, empty, as_json)


@commands.command()
def patterns(
    every: Annotated[bool, typer.Option("--all", help="The approved and the rejected too.")] = False,
    name: Name = "default",
    as_json: Json = False,
) -> None:
    """List the patterns that wait for your decision."""
    stored = Atlas().notebook(name).patterns(decided_too=True)
    found = [one for one in stored if every or one.state == "pending"]
    rows = [(one.id, one.state, one.episodes, one.sentence.en) for one in found]
    write_list(found, ["Id", "State", "Episodes", "Pattern"], rows, say("pattern.none").en, as_json)
    if decided := len(stored) - len(found):
        report(f"Approved and rejected patterns keep their questions: {decided}. See them with --all.")


@commands.command()
def approve(pattern_id: Id, name: Name = "default", as_json: Json = False) -> None:
    """Make a note of a waiting pattern."""
    _write_saved(Atlas().notebook(name).approve(pattern_id), as_json)


@commands.command()
def reject(pattern_id: Id, name: Name = "default", as_json: Json = False) -> None:
    """Take a pattern out of the queue. It is not proposed again."""
    Atlas().notebook(name).reject(pattern_id)
    write_outcome({"rejected": pattern_id}, f"Rejected {pattern_id}.", as_json)


@top_level.command()
def dream(as_json: Json = False) -> None:
    """Consolidate and tidy the enabled notebooks. Exits 1 if the model could not be reached."""
    done = Atlas().dream()
    if as_json:
        write_json(done)
    else:
        write(*(f"{say(f'dreamt.{name}').en}: {count}" for name, count in done.counts().items()))
        for notice in done.notices:
            report(notice)
    raise typer.Exit(1 if done.failed else 0)


def _write_saved(saved: "Remembered", as_json: bool) -> None:
    if as_json:
        write_json(saved)
        return
    write(f"Already saved as {saved.id}: {saved.text}" if saved.duplicate else f"Saved as {saved.id}.")
    if saved.change:
        write(say(f"note.{saved.change}").en)
    elif saved.duplicate:
        report("If yours means something else, save it with: atlas notebook remember TEXT --insist")
    if saved.similar:
        write(plain("Similar notes. If one is now wrong, replace it or forget it:", "bold"))
        write(*(f"{note.id}  {note.text}" for note in saved.similar))
