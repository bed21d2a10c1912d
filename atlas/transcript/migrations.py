"""The transcript's schema. Append to the list; never edit a step that has been released."""

import json
import sqlite3
import zlib
from contextlib import suppress

from atlas.database import Migrations
from ingest.language import fold_accents, words


def searchable(text: str) -> str:
    """Words as Atlas parts them, with spaces between. SQLite would take a whole Chinese clause for one word."""
    return " ".join(words(fold_accents(text)))


def _part_words(database: sqlite3.Connection) -> None:
    database.create_function("searchable", 1, searchable)
    database.execute("UPDATE turn_words SET words = searchable(words) WHERE words GLOB '*[\u3005-\U000323af]*'")


def _index_saved_turns(database: sqlite3.Connection) -> None:
    """It reads plain JSON, so that it stays right when the classes change."""
    for position, body in database.execute("SELECT position, CAST(body AS BLOB) FROM turns"):
        database.execute("INSERT INTO turn_checksums VALUES (?, ?)", (position, zlib.crc32(body)))
        with suppress(ValueError, LookupError, TypeError):  # A damaged turn must not lock its owner out of the rest.
            turn = json.loads(body)
            quotes = [
                *(quote for statement in turn["statements"] for quote in statement["quotes"]),
                *(match["quote"] for report in turn["wordings"] for match in report["matches"]),
                *(quote for report in turn["terms"] for quote in [report["first_use"], *report["definitions"]]),
            ]
            database.executemany(
                "INSERT OR IGNORE INTO turn_quotes VALUES (?, ?, ?, ?, ?, ?)",
                [(position, q["corpus"], q["edition"], q["document"], q["start"], q["end"]) for q in quotes],
            )


MIGRATIONS: Migrations = [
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
    [
        # Lists and searches read these, and never the bodies. Each is also a second copy of its columns, which
        # SQLite's integrity check compares with the first.
        "CREATE INDEX turns_in_order ON turns (owner, position, conversation, created, mode, id)",
        "CREATE INDEX turn_editions_by_corpus ON turn_editions (corpus, edition, owner, turn)",
        "CREATE INDEX conversation_titles ON conversations (owner, id, title)",
        """CREATE TABLE turn_checksums (
            turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE, crc32 INTEGER NOT NULL
        )""",
        """CREATE TABLE turn_quotes (
            turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE, corpus TEXT NOT NULL, edition TEXT NOT NULL,
            document TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL,
            PRIMARY KEY (turn, corpus, edition, document, start, stop)
        ) WITHOUT ROWID""",
        _index_saved_turns,
        _part_words,
        "CREATE INDEX turn_quotes_by_place ON turn_quotes (corpus, edition, document, start)",
    ],
]
