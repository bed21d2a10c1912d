"""The only way to a notebook's rows. It binds the owner and the notebook, so no caller can choose others."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_json

from atlas.database import transaction
from atlas.encoders import Embedder, Floats
from atlas.notebook.migrations import MIGRATIONS

MINE = "owner = :owner AND notebook = :notebook"

Row = dict[str, Any]


class Rows:
    """One transaction."""

    def __init__(self, database: sqlite3.Connection, owner: str, notebook: str) -> None:
        self._database = database
        self._identity = {"owner": owner, "notebook": notebook}

    def run(self, query: str, **values: object) -> list[Row]:
        if MINE not in query:
            raise ValueError(f"This query is not limited to one notebook: {query}")
        return self._execute(query, values)

    def insert(self, table: str, **values: object) -> None:
        """It takes the place of a row with the same primary key."""
        columns = [*self._identity, *values]
        self._execute(f"REPLACE INTO {table} ({', '.join(columns)}) VALUES (:{', :'.join(columns)})", values)

    def update(self, table: str, row_id: str, **values: object) -> None:
        changes = ", ".join(f"{column} = :{column}" for column in values)
        self.run(f"UPDATE {table} SET {changes} WHERE {MINE} AND id = :id", id=row_id, **values)

    def _execute(self, query: str, values: dict[str, object]) -> list[Row]:
        cursor = self._database.execute(query, {name: _stored(v) for name, v in values.items()} | self._identity)
        columns = [column[0] for column in cursor.description or ()]
        return [dict(zip(columns, row, strict=True)) for row in cursor]


@dataclass(frozen=True, slots=True)
class Store:
    path: Path
    owner: str
    name: str
    embedder: str
    clock: Callable[[], datetime]

    def query(self, query: str, **values: object) -> list[Row]:
        """One statement that changes nothing searchable. With no file yet, it finds nothing and creates none."""
        if not self.path.exists():
            return []
        with transaction(self.path, MIGRATIONS) as database:
            return Rows(database, self.owner, self.name).run(query, **values)

    @contextmanager
    def changing(self) -> Iterator[Rows]:
        """Holds the write lock from the start, so that what is read in it is still true when it writes."""
        with transaction(self.path, MIGRATIONS) as database:
            database.execute("BEGIN IMMEDIATE")
            rows = Rows(database, self.owner, self.name)
            yield rows
            if database.total_changes:
                # Random and not counted, because a restored backup would repeat a count.
                rows.run(f"UPDATE notebooks SET revision = random() WHERE {MINE}")

    def settings(self) -> Row:
        """Empty for a notebook that was never enabled."""
        return next(iter(self.query(f"SELECT * FROM notebooks WHERE {MINE}")), {})

    def is_enabled(self) -> bool:
        return bool(self.settings().get("enabled_since"))

    def empty_log(self) -> None:
        """Deleted text stays in the write-ahead log for as long as another process has the file open."""
        with transaction(self.path, MIGRATIONS) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def embed(self, texts: list[str]) -> Floats:
        return Embedder(self.embedder).embed_passages(texts)


def _stored(value: object) -> object:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="microseconds")  # One width, so that it sorts as text.
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return to_json(value).decode() if isinstance(value, list) else value
