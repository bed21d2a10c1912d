"""The transcript's schema. Append to the list; never edit a step that has been released."""

import sqlite3
from pathlib import Path

from filelock import FileLock

from atlas.errors import require_format

MIGRATIONS = [
    [
        """CREATE TABLE conversations (
            owner TEXT NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL, PRIMARY KEY (owner, id)
        )""",
        """CREATE TABLE turns (
            position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, owner TEXT NOT NULL,
            conversation TEXT NOT NULL, created TEXT NOT NULL, mode TEXT NOT NULL, body TEXT NOT NULL,
            FOREIGN KEY (owner, conversation) REFERENCES conversations ON DELETE CASCADE
        )""",
        "CREATE INDEX turns_by_conversation ON turns (owner, conversation)",
        """CREATE TABLE turn_editions (
            turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE, owner TEXT NOT NULL,
            corpus TEXT NOT NULL, edition TEXT NOT NULL, PRIMARY KEY (turn, corpus)
        )""",
        # Accents are folded before the text gets here, because SQLite would fold ñ as well.
        """CREATE VIRTUAL TABLE turn_words USING fts5(
            words, owner UNINDEXED, tokenize = 'unicode61 remove_diacritics 0'
        )""",
        """CREATE TRIGGER forget_words AFTER DELETE ON turns BEGIN
            DELETE FROM turn_words WHERE rowid = old.position;
        END""",
    ],
]


def migrate(database: sqlite3.Connection, path: Path) -> None:
    require_format(path, _version(database), len(MIGRATIONS))
    if _version(database) == len(MIGRATIONS):
        return
    # Two processes may open a new home at once, and switching to WAL does not wait its turn.
    with FileLock(path.with_suffix(".lock")):
        database.execute("PRAGMA journal_mode = WAL")
        with database:
            database.execute("BEGIN IMMEDIATE")
            for step in MIGRATIONS[_version(database) :]:
                for statement in step:
                    database.execute(statement)
            database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])
