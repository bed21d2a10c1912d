"""A backup is one zip file with all that cannot be made again. Indexes are rebuilt from it, and keys are not in it."""

import json
import logging
import os
import re
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from atlas.database import database_fault
from atlas.errors import AtlasError, as_disk_error, require_format
from atlas.library import Library
from atlas.library.library import POINTER
from atlas.library.storage import CHECKSUMS, RECORD, TEXTS, changed_files, read_versioned
from atlas.library.vector_cache import FILE_NAME as VECTOR_CACHE
from atlas.upkeep.databases import databases_hold_work, newest_formats, refuse_newer

FORMAT = 1
_INDEX = "backup.json"
# Nothing else is unpacked, so no name in an archive can lead out of the home.
_MEMBER = re.compile(r"\w+\.sqlite|modes/[^./\\][^/\\]*|corpora/\w[\w.-]*/(?:editions/\w+/)?\w[\w.-]*")

log = logging.getLogger(__name__)


class Backup(BaseModel, frozen=True):
    path: Path
    corpora: list[str]
    bytes: int


def write_backup(home: Path, library: Library, target: Path) -> Backup:
    if target.exists():
        raise AtlasError(f"{target} exists. Choose another name: a backup never overwrites a file.")
    if not target.parent.is_dir():
        raise AtlasError(f"{target.parent} is not a folder. Create it, or choose another place.")
    databases = [home / name for name in newest_formats() if (home / name).exists()]
    if not databases and not library.names():
        raise AtlasError(f"There is nothing to back up in {home}. Check ATLAS_HOME.")
    with as_disk_error(target.parent), TemporaryDirectory(prefix=".atlas-", dir=target.parent) as scratch:
        partial = Path(scratch, "backup")
        with partial.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                # Databases first: whatever edition a copied turn cites is then already stored, and kept.
                for path in databases:
                    archive.write(_snapshot(path, Path(scratch)), path.name)
                for mode in filter(Path.is_file, home.glob("modes/[!.]*")):
                    archive.write(mode, f"modes/{mode.name}")
                corpora = list(_write_corpora(archive, home, library, Path(scratch)))
                archive.writestr(_INDEX, json.dumps({"format": FORMAT, "corpora": corpora}))
            file.flush()
            os.fsync(file.fileno())
        partial.chmod(0o600)  # It holds everyone's transcript.
        partial.replace(target)
    return Backup(path=target, corpora=corpora, bytes=target.stat().st_size)


def _write_corpora(archive: zipfile.ZipFile, home: Path, library: Library, scratch: Path) -> Iterator[str]:
    """Yields the names of the published ones. What is damaged is left out, so that the rest can be restored."""

    def write_text(folder: Path) -> bool:
        if is_whole := not changed_files(folder):
            for path in (folder / RECORD, folder / TEXTS, folder / CHECKSUMS):
                archive.write(path, path.relative_to(home))
        else:
            log.warning("%s is damaged and was left out. Keep your earlier backups, and run: atlas doctor", folder)
        return is_whole

    seen = set()
    for edition in library.all_published():
        seen.add(edition.folder)
        if write_text(edition.folder):
            name = edition.info.name
            pointer = {"format": edition.info.format, "edition": edition.info.edition}
            archive.writestr(f"corpora/{name}/{POINTER}", json.dumps(pointer))
            if (cache := library.root / name / VECTOR_CACHE).exists() and not database_fault(cache):
                archive.write(_snapshot(cache, scratch), cache.relative_to(home), zipfile.ZIP_STORED)
            yield name
    for folder in set(library.stored_editions()) - seen:
        with library.use_lock(folder.parents[1].name, folder.name) as lock, lock.read_lock():
            if folder.exists():
                write_text(folder)


def _snapshot(path: Path, scratch: Path) -> Path:
    """SQLite's own copy is consistent even while others write."""
    copy = scratch / "snapshot"
    copy.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=30)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.DatabaseError as error:
        raise AtlasError(
            f"{path} could not be copied ({error}). Check the free space, and run: atlas doctor"
        ) from error
    return copy


def restore_backup(path: Path, home: Path) -> Backup:
    """Everything is unpacked and checked before the home is touched."""
    if databases_hold_work(home) or any(home.glob("corpora/*")) or any(home.glob("modes/*")):
        raise AtlasError(
            f"{home} already holds work, which a restore never overwrites. Set ATLAS_HOME to a new folder."
        )
    if not path.is_file():
        raise AtlasError(f"{path} is not a file. Check the path.")
    with as_disk_error(home):
        home.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".restoring-", dir=home) as scratch, _as_damaged(path):
            corpora = _unpack(path, Path(scratch))
            for part in Path(scratch).iterdir():
                part.replace(home / part.name)
    return Backup(path=path, corpora=corpora, bytes=path.stat().st_size)


def _unpack(path: Path, folder: Path) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        index = json.loads(archive.read(_INDEX))
        require_format(path, index["format"], FORMAT)
        members = [member for member in archive.infolist() if member.filename != _INDEX]
        if strange := [member.filename for member in members if not _MEMBER.fullmatch(member.filename)]:
            raise ValueError(f"it holds {strange[0]}")
        if (needed := sum(member.file_size for member in members)) > shutil.disk_usage(folder).free:
            raise AtlasError(f"{path} unpacks to {needed / 1e9:.1f} GB, more than is free. Free some disk space.")
        archive.extractall(folder, members)
    for database in folder.glob("*.sqlite"):
        refuse_newer(database)
    for record in [*folder.glob(f"corpora/*/{POINTER}"), *folder.glob(f"corpora/*/editions/*/{RECORD}")]:
        read_versioned(record)
    if any(map(changed_files, folder.glob("corpora/*/editions/*"))):
        raise ValueError("a text does not match its checksum")
    return list(index["corpora"])


@contextmanager
def _as_damaged(path: Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, sqlite3.DatabaseError) as error:
        raise AtlasError(f"{path} is damaged or is not an Atlas backup ({error}). Try another copy.") from error
