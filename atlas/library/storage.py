"""The files of an edition, and how a folder appears and disappears whole."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from atlas.errors import AtlasError, require_format
from atlas.messages import say

FORMAT = 1
RECORD, TEXTS, KEYWORDS, VECTORS = "edition.json", "text.sqlite", "keywords", "vectors"
CHECKSUMS, ON_SERVER = "checksums.json", "collection.json"
CHROMA_DATABASE = "chroma.sqlite3"
PARTIAL, DISCARDED = ".partial", ".discarded"


class DamagedRecordError(AtlasError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged. Ingest the same files again, or restore a backup.")


def read_versioned(path: Path) -> dict[str, Any]:
    try:
        fields: dict[str, Any] = json.loads(path.read_bytes())
        require_format(path, fields["format"], FORMAT)
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedRecordError(path) from error
    return fields


class DamagedIndexError(AtlasError):
    def __init__(self, corpus: str, cause: object) -> None:
        super().__init__(say("fault.index", corpus=corpus, cause=cause))


def write_durably(path: Path, fields: dict[str, Any]) -> None:
    """Whoever reads `path` finds the old content or the new, also after a crash."""
    staging = path.with_suffix(PARTIAL)
    with staging.open("w", encoding="utf-8") as file:
        json.dump({"format": FORMAT, **fields}, file)
        file.flush()
        os.fsync(file.fileno())
    staging.replace(path)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A folder that becomes `target` once it is whole and on the disk, with a checksum for each file."""
    staging = target.with_suffix(PARTIAL)
    staging.mkdir(parents=True)
    yield staging
    files = [path for path in staging.rglob("*") if path.is_file()]
    for path in files:
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    # Chroma writes to its database even when it only reads.
    sums = {path.relative_to(staging).as_posix(): _checksum(path) for path in files if path.name != CHROMA_DATABASE}
    write_durably(staging / CHECKSUMS, {"sha256": sums})
    staging.rename(target)


def changed_files(folder: Path) -> list[str]:
    """Those of a staged folder that are missing, or no longer as they were written."""
    try:
        sums = read_versioned(folder / CHECKSUMS)["sha256"]
    except (OSError, AtlasError):
        return [CHECKSUMS]
    return [name for name, digest in sums.items() if not (folder / name).exists() or _checksum(folder / name) != digest]


def discard(folder: Path, server: str | None) -> None:
    """Renamed first, so that a half-deleted folder is never taken for a whole one."""
    if not folder.exists():
        return
    discarded = folder.with_suffix(DISCARDED)
    if folder != discarded:
        discard(discarded, server)
        folder.rename(discarded)
    for named in list(discarded.rglob(ON_SERVER)):
        from atlas.library.vectors import drop_collection  # Chroma takes a second to import.

        drop_collection(named.parent, server)
    shutil.rmtree(discarded)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
