"""Finds entries that can no longer be read. A changed letter is found by SQLite: see the second migration."""

import sqlite3

from pydantic import BaseModel, ValidationError

from atlas.library.vector_cache import is_unit_vector
from atlas.notebook.records import Episode, Fact, Note, Pattern

_ENTRIES: dict[str, type[BaseModel]] = {"notes": Note, "episodes": Episode, "facts": Fact, "patterns": Pattern}


def entries_fault(database: sqlite3.Connection) -> str | None:
    for table, record in _ENTRIES.items():
        rows = database.execute(f"SELECT * FROM {table}")
        columns = [column[0] for column in rows.description]
        for values in rows:
            row = dict(zip(columns, values, strict=True))
            if not _is_sound(record, row):
                return f"entry {row['id']} in the notebook '{row['notebook']}' of {row['owner']} changed"
    return None


def _is_sound(record: type[BaseModel], row: dict[str, object]) -> bool:
    try:
        record.model_validate(row)
    except ValidationError:
        return False
    return row.get("vector") is None or is_unit_vector(row["vector"])
