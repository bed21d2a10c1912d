"""The databases of a home, and the newest format of each that this release reads."""

import sqlite3
from contextlib import closing
from pathlib import Path

from atlas.database import NOTEBOOK_FILE, TRANSCRIPT_FILE, format_of
from atlas.errors import require_format
from atlas.transcript import migrations as transcript


def databases_hold_work(home: Path) -> bool:
    """Merely listing the transcript makes an empty one. What cannot be read is taken to hold some."""
    for name, table in {TRANSCRIPT_FILE: "turns", NOTEBOOK_FILE: "notebooks"}.items():
        if not (path := home / name).exists():
            continue
        try:
            refuse_newer(path)
            with closing(sqlite3.connect(path, timeout=30)) as database:
                if database.execute(f"SELECT 1 FROM {table}").fetchone():
                    return True
        except sqlite3.DatabaseError:
            return True
    return False


def newest_formats() -> dict[str, int]:
    from atlas.notebook import migrations as notebook  # A question with no notebook never loads that package.

    return {TRANSCRIPT_FILE: len(transcript.MIGRATIONS), NOTEBOOK_FILE: len(notebook.MIGRATIONS)}


def refuse_newer(path: Path) -> None:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=30)) as database:
        require_format(path, format_of(database), newest_formats()[path.name])
