"""Finds entries that are no longer as they were saved."""

import sqlite3
import zlib


def entries_fault(database: sqlite3.Connection, dossier: int | None = None) -> str | None:
    rows = database.execute(
        "SELECT id, CAST(body AS BLOB), crc32 FROM entries WHERE dossier = coalesce(?, dossier)", [dossier]
    )
    return next(
        (f"entry {entry} changed" for entry, body, checksum in rows if zlib.crc32(body or b"") != checksum), None
    )
