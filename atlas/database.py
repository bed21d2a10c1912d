"""A SQLite file that outlives releases: write-ahead logged, with numbered migrations."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from atlas.errors import AtlasError, require_format
from atlas.messages import say

LOCAL_OWNER = "local"
TRANSCRIPT_FILE, NOTEBOOK_FILE = "transcript.sqlite", "notebook.sqlite"
_NOT_DAMAGE = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY}

# The statements of each format version, from the first. A released step is never edited.
Migrations = Sequence[Sequence[str]]


@contextmanager
def transaction(path: Path, migrations: Migrations) -> Iterator[sqlite3.Connection]:
    """A connection of its own each time, because the app asks from many threads."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as database:
            _migrate(database, path, migrations)
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("PRAGMA secure_delete = ON")
            with database:
                yield database
    except (sqlite3.DatabaseError, OSError) as error:
        raise AtlasError(say("fault.database", path=path, cause=error)) from error


def database_fault(path: Path) -> str | None:
    """Its damage, if any. A file that cannot be examined raises, so that nobody replaces a sound one.

    It is opened for writing, so that SQLite can first roll back what a killed process left.
    """
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=30)) as database:
            verdict: str = database.execute("PRAGMA quick_check(1)").fetchone()[0]
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
            raise AtlasError(say("fault.database_unreachable", path=path, cause=error)) from error
        return str(error)
    return None if verdict == "ok" else " ".join(verdict.split())


def format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _migrate(database: sqlite3.Connection, path: Path, migrations: Migrations) -> None:
    require_format(path, format_of(database), len(migrations))
    if format_of(database) == len(migrations):
        return
    # Two processes may open a new home at once, and switching to WAL does not wait its turn.
    with FileLock(path.with_suffix(".lock")):
        database.execute("PRAGMA journal_mode = WAL")
        with database:
            database.execute("BEGIN IMMEDIATE")
            for step in migrations[format_of(database) :]:
                for statement in step:
                    database.execute(statement)
            database.execute(f"PRAGMA user_version = {len(migrations)}")
