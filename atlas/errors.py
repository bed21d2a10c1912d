"""The one error that callers and faces catch."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpora import ManifestError
from ingest import IngestError
from modes import Localized, ModeError


class AtlasError(Exception):
    """Something that the user can put right. The message gives the cause and the fix."""

    def __init__(self, message: str | Localized) -> None:
        """A mistake that can be made on a page is worded in both languages."""
        self.localized = message if isinstance(message, Localized) else Localized(en=message, es=message)
        super().__init__(self.localized.en)


@contextmanager
def as_atlas_error() -> Iterator[None]:
    """Translate the errors of the ground-floor packages, which cannot import `AtlasError`."""
    try:
        yield
    except (IngestError, ManifestError, ModeError) as error:
        raise AtlasError(str(error)) from error


@contextmanager
def as_disk_error(folder: Path) -> Iterator[None]:
    """A full disk reaches Python in several ways, and each gets the same advice."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise AtlasError(
            f"{folder} could not be written ({error}). Free some disk space or check the permissions, "
            "and run the command again: nothing was damaged."
        ) from error


def require_format(path: Path, found: int, newest: int) -> None:
    """Data from a later release is refused before anything is changed in it."""
    if found > newest:
        raise AtlasError(f"{path} has format {found}, and this Atlas reads up to {newest}. Upgrade Atlas.")
