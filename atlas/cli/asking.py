"""Commands that put a question: `search`, `ask`, `chat`, `compare-modes`; and `modes`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from atlas import Atlas, AtlasError, Turn
from atlas.cli.options import Conversation, Corpora, Json, ModeName, Notebook, Parts, Previous, Question, by_corpus
from atlas.cli.terminal import plain, report, write, write_json
from atlas.cli.turns import reference, write_comparison, write_statement, write_turn
from atlas.turn import new_id

commands = typer.Typer()


@commands.command()
def search(
    question: Question,
    corpora: Corpora,
    k: Annotated[int, typer.Option("-k", help="How many fragments.")] = 10,
    previous: Previous = None,
    within: Parts = None,
    rerank: Annotated[bool, typer.Option(help="Without the reranker it is faster and less exact.")] = True,
    as_json: Json = False,
) -> None:
    """Rank passages. It never abstains, and saves nothing."""
    atlas = Atlas()
    fragments = atlas.search(question, corpora, k, previous, within=by_corpus(within, corpora), rerank=rerank)
    for notice in atlas.search_notices(corpora):
        report(notice)
    if as_json:
        write_json(fragments)
        return
    for fragment in fragments:
        write(reference(fragment) + plain(f"  {fragment.score:.2f}", "dim"), fragment.text, "")


@commands.command()
def ask(
    question: Question,
    corpora: Corpora,
    mode: ModeName = "literal",
    previous: Previous = None,
    conversation: Conversation = None,
    within: Parts = None,
    notebook: Notebook = None,
    as_json: Json = False,
) -> None:
    """Answer one question under a mode, and save the turn."""
    atlas = Atlas()
    put = partial(
        atlas.ask, question, corpora, mode, previous, conversation, within=by_corpus(within, corpora), notebook=notebook
    )
    if as_json:
        write_json(put())
    else:
        _ask_aloud(put, atlas, mode, corpora)


@commands.command()
def chat(
    corpora: Corpora,
    mode: ModeName = "literal",
    conversation: Conversation = None,
    within: Parts = None,
    notebook: Notebook = None,
    as_json: Json = False,
) -> None:
    """Answer one question a line, keeping the window. /clear empties it."""
    atlas, parts = Atlas(), by_corpus(within, corpora)
    atlas.check_selection(corpora, mode, parts)
    conversation = conversation or new_id()
    previous = None
    if sys.stdin.isatty():
        report("One question a line. /clear empties the window; Ctrl-D leaves.")
    for line in filter(None, map(str.strip, sys.stdin)):
        if line == "/clear":
            previous = None
            continue
        put = partial(atlas.ask, line, corpora, mode, previous, conversation, within=parts, notebook=notebook)
        try:
            if as_json:
                write_json(turn := put(), one_line=True)
            else:
                turn = _ask_aloud(put, atlas, mode, corpora)
            previous = turn.question
        except AtlasError as error:
            report(str(error))


def _ask_aloud(put: Callable[..., Turn], atlas: Atlas, mode: str, corpora: list[str]) -> Turn:
    # A model may go back and forth between corpora, and their statements are shown grouped.
    streams = atlas.has_model and atlas.mode(mode).uses_model and len(corpora) == 1
    turn = put(on_statement=write_statement if streams else None)
    write_turn(turn, with_statements=not streams)
    return turn


@commands.command()
def compare_modes(
    question: Annotated[str | None, typer.Argument(help="Leave it out when giving --turn.")] = None,
    *,
    modes: Annotated[list[str], typer.Option("--mode", "-m", help="Give two or more.")],
    corpora: Annotated[list[str] | None, typer.Option("--corpus", "-c")] = None,
    turn: Annotated[str | None, typer.Option(help="Take the window and corpora from this saved turn.")] = None,
    previous: Previous = None,
    conversation: Conversation = None,
    within: Parts = None,
    own_fragments: Annotated[bool, typer.Option("--own-fragments", help="Let each mode retrieve for itself.")] = False,
    as_json: Json = False,
) -> None:
    """Put one question under several modes, and save the result."""
    atlas = Atlas()
    parts = by_corpus(within, corpora or [])
    if turn and not question and not previous:
        saved = atlas.transcript.turn(turn)
        question, previous = saved.question, saved.previous
        if not corpora:
            corpora, parts = saved.corpora, by_corpus(within, saved.corpora) if within else saved.within
    elif turn or not question:
        raise AtlasError("Give either a question or --turn, which brings its own window.")
    comparison = atlas.compare_modes(
        question, corpora or [], modes, previous, conversation, within=parts, same_fragments=not own_fragments
    )
    (write_json if as_json else write_comparison)(comparison)


@commands.command()
def modes(as_json: Json = False) -> None:
    """List the modes and their rules."""
    found, faults = Atlas().modes()
    if as_json:
        write_json(found)
    else:
        for mode in found:
            write(plain(mode.name, "bold") + plain(f": {mode.purpose.en}"))
            write(f"  allowed: {', '.join(mode.allowed)}", f"  restricted: {', '.join(mode.restricted)}")
    if faults:
        raise AtlasError("\n".join(faults))
