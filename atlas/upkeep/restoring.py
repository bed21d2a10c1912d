"""Filling a home from a backup. A restore can be killed at any point, and is finished by running it again.

It unpacks into a hidden folder, renames that once all in it is checked, moves the parts into the home, and
deletes the folder when the indexes are rebuilt. So the folder is there for as long as the restore is unfinished.
"""

import json
import logging
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from atlas.database import accept_as_is, delete_logs
from atlas.errors import AtlasError, as_disk_error, require_format
from atlas.library.storage import LINK, ORIGINALS, POINTER, RECORD, changed_files, read_versioned
from atlas.upkeep.backups import FORMAT, INDEX, Backup
from atlas.upkeep.databases import databases

_UNPACKING, _CHECKED = ".restoring-", ".restored-"
_FOLDERS = ("corpora", "modes")
# Nothing else is unpacked, so no name in an archive can lead out of the home.
_CORPUS = r"corpora/\w[\w.-]*"
_MEMBER = re.compile(
    rf"modes/[^./\\][^/\\]*|{_CORPUS}/(?:editions/\w+/)?\w[\w.-]*"
    rf"|{_CORPUS}/editions/\w+/{ORIGINALS}(?:/(?!\.\.?(?:/|$))[^/\\]+)+"
)
# A changed byte in a zip file's headers may be read as a password, or as an unknown compression.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError)

log = logging.getLogger(__name__)


def restore_backup(path: Path, home: Path, rebuild: Callable[[], None] = lambda: None) -> Backup:
    """Everything is unpacked and checked before the home is touched. `rebuild` then makes the indexes."""
    if not path.is_file():
        raise AtlasError(f"{path} is not a file. Check the path.")
    with as_disk_error(home), _as_damaged(path), zipfile.ZipFile(path) as archive:
        index = json.loads(archive.read(INDEX))
        require_format(path, index["format"], FORMAT)
        told = Backup(path=path, bytes=path.stat().st_size, **index)
        checksums = " ".join(f"{member.CRC}" for member in archive.infolist())
        checked = home / f"{_CHECKED}{zlib.crc32(checksums.encode()):08x}"
        if not checked.exists():
            _require_no_work(home, [*_FOLDERS, *(database.file for database in databases())])
            home.mkdir(parents=True, exist_ok=True)
            for abandoned in unfinished_restores(home):
                shutil.rmtree(abandoned)
            with TemporaryDirectory(prefix=_UNPACKING, dir=home) as scratch:
                _unpack(archive, path, Path(scratch, "home")).rename(checked)
    with as_disk_error(home):
        _move_in(checked, home)
        rebuild()
        checked.rmdir()
    damaged = {one.file for one in databases() if (home / one.file).exists() and one.fault(home)}.union(told.damaged)
    for file in sorted(damaged):
        log.warning("%s was damaged or missing when this backup was made. An earlier backup may have it whole.", file)
    for part in told.left_out:
        log.warning("%s was damaged when this backup was made, and is not in it.", part)
    return told.model_copy(update={"damaged": sorted(damaged)})


def unfinished_restores(home: Path) -> list[Path]:
    return [*home.glob(f"{_UNPACKING}*"), *home.glob(f"{_CHECKED}*")]


def finish_restore(home: Path) -> bool:
    """Move in what an interrupted restore had checked, if anything. The indexes are then still to be built."""
    waiting = list(home.glob(f"{_CHECKED}*"))
    with as_disk_error(home):
        for checked in waiting:
            _move_in(checked, home)
            checked.rmdir()
    return bool(waiting)


def _require_no_work(home: Path, parts: list[str]) -> None:
    in_databases = any(database.holds_work(home) for database in databases() if database.file in parts)
    if in_databases or any(any(home.glob(f"{part}/*")) for part in _FOLDERS if part in parts):
        raise AtlasError(
            f"{home} already holds work, which a restore never overwrites. Set ATLAS_HOME to a new folder."
        )


def _move_in(checked: Path, home: Path) -> None:
    parts = sorted(part.name for part in checked.iterdir())
    _require_no_work(home, parts)  # The home may have been used since a restore was interrupted.
    for name in parts:
        if name not in _FOLDERS:
            delete_logs(home / name)
        elif (home / name).exists():
            (home / name).rmdir()  # Windows does not replace a folder, even an empty one.
        (checked / name).replace(home / name)
    for database in databases():
        accept_as_is(home / database.file)


def _unpack(archive: zipfile.ZipFile, path: Path, folder: Path) -> Path:
    folder.mkdir()
    members = [member for member in archive.infolist() if member.filename != INDEX]
    names = {member.filename for member in members} - {database.file for database in databases()}
    if strange := [name for name in names if not _MEMBER.fullmatch(name)]:
        raise ValueError(f"it holds {min(strange)}")
    if (needed := sum(member.file_size for member in members)) > shutil.disk_usage(folder).free:
        raise AtlasError(f"{path} unpacks to {needed / 1e9:.1f} GB, more than is free. Free some disk space.")
    archive.extractall(folder, members)
    if len({name.split("/")[1] for name in names if name.startswith("corpora/")}) != len([*folder.glob("corpora/*")]):
        raise AtlasError(
            f"{path} has corpora whose names differ only in letter case, and this disk cannot keep them apart. "
            "On the computer that made it, ingest one under another name, remove the old one, and back up again."
        )
    for database in databases():
        database.refuse_newer(folder)
    for pattern in (POINTER, LINK, f"editions/*/{RECORD}"):
        for record in folder.glob(f"corpora/*/{pattern}"):
            read_versioned(record)
    for staged in [*folder.glob("corpora/*/editions/*"), *folder.glob(f"corpora/*/editions/*/{ORIGINALS}")]:
        if changed := changed_files(staged):
            raise ValueError(f"{staged.relative_to(folder) / changed[0]} does not match its checksum")
    return folder


@contextmanager
def _as_damaged(path: Path) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as error:
        raise AtlasError(f"{path} is damaged or is not an Atlas backup ({error}). Try another copy.") from error
