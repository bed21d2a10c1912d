"""Finds saved turns that are no longer as they were saved."""

import sqlite3
import zlib

from pydantic import ValidationError

from atlas.database import format_of
from atlas.turn import Turn

_NAMED = 5


def turns_fault(database: sqlite3.Connection) -> str | None:
    """Each turn must match its checksum, and must parse: one saved in format 1 may have been damaged unsummed."""
    checksum = "(SELECT crc32 FROM turn_checksums WHERE turn = position)" if format_of(database) > 1 else "NULL"
    rows = database.execute(f"SELECT id, conversation, CAST(body AS BLOB), {checksum} FROM turns")
    damaged = [f"turn {turn} of conversation {filed}" for turn, filed, *stored in rows if not _is_sound(*stored)]
    if not damaged:
        return None
    others = f" and {len(damaged) - _NAMED} more" if len(damaged) > _NAMED else ""
    return f"{', '.join(damaged[:_NAMED])}{others} changed"


def _is_sound(body: bytes, checksum: int | None) -> bool:
    try:
        Turn.model_validate_json(body)
    except ValidationError:
        return False
    return checksum in (None, zlib.crc32(body))
