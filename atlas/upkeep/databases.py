"""The databases of a home, and the newest format of each that this release reads."""

import sqlite3
from contextlib import closing
from pathlib import Path

from atlas.database import NOTEBOOK_FILE, TRANSCRIPT_FILE, format_of
from atlas.errors import require_format
from atlas.transcript import migrations as transcript


def newest_formats() -> dict[str, int]:
    from atlas.notebook import migrations as notebook  # A question with no notebook never loads that package.

    return {TRANSCRIPT_FILE: len(transcript.MIGRATIONS), NOTEBOOK_FILE: len(notebook.MIGRATIONS)}


def refuse_newer(path: Path) -> None:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=30)) as database:
        require_format(path, format_of(database), newest_formats()[path.name])
