"""`atlas doctor --repair`: makes again whatever can be made from what is still sound."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from atlas.database import accept_as_is, was_lost
from atlas.errors import AtlasError
from atlas.library import Library
from atlas.upkeep.databases import databases
from atlas.upkeep.findings import Finding, finding
from atlas.upkeep.restoring import finish_restore


def repair_home(home: Path, library: Library, repair_corpus: Callable[[str], bool]) -> Iterator[Finding]:
    """One finding for each thing that was mended, or that could not be."""
    yield from _attempt("restore", partial(finish_restore, home), "The interrupted restore was finished.")
    for database in databases():
        path = home / database.file
        if was_lost(path):
            accept_as_is(path)
            yield finding(path.stem, "It had gone missing. Atlas now goes on with what is there.")
        done = "Its indexes were rebuilt from its rows. If it was a row that changed, only a backup has what it said."
        yield from _attempt(path.stem, partial(database.reindex, home), done)
    for name in sorted([*library.names(), *library.unpublished()]):
        yield from _attempt(f"corpus {name}", partial(repair_corpus, name), "What was damaged or missing was rebuilt.")


def _attempt(subject: str, repair: Callable[[], bool], done: str) -> Iterator[Finding]:
    try:
        if repair():
            yield finding(subject, done)
    except AtlasError as error:
        yield finding(subject, "It was not repaired.", str(error))
