"""The one error that callers and faces catch."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpora import ManifestError
from ingest import IngestError
from modes import ModeError


class AtlasError(Exception):
    """Something that the user can put right. The message gives the cause and the fix."""


@contextmanager
def as_atlas_error() -> Iterator[None]:
    """Translate the errors of the ground-floor packages, which cannot import `AtlasError`."""
    try:
        yield
    except (IngestError, ManifestError, ModeError) as error:
        raise AtlasError(str(error)) from error


def require_format(path: Path, found: int, newest: int) -> None:
    """Data from a later release is refused before anything is changed in it."""
    if found > newest:
        raise AtlasError(f"{path} has format {found}, and this Atlas reads up to {newest}. Upgrade Atlas.")
