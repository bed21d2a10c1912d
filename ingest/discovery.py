"""Finds the files in what a user gives: files, folders and zip archives."""

import os
import re
import stat
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from corpora.manifest import Manifest, parse_manifest
from ingest import limits
from ingest.canonical import canonical
from ingest.drafts import SourceFile
from ingest.errors import IngestError
from ingest.messages import Localized, say
from ingest.paths import is_folder, shown
from ingest.zips import Zip

MANIFEST_NAME = "corpus.toml"
ZIP = ".zip"
_LITTER = re.compile(r"\.DS_Store$|\._|__MACOSX$|~\$|\.~lock\.")


@dataclass(frozen=True, slots=True)
class FoundFile:
    """`relative` starts at the folder or archive that was given; `origin` names what the file lies in.

    `identity` is the same for a file that was given twice.
    """

    identity: Hashable
    path: str
    relative: PurePosixPath
    origin: str
    load: Callable[[], SourceFile]

    @property
    def suffix(self) -> str:
        return self.relative.suffix.lower()


@dataclass(slots=True)
class Discovery:
    """Gathers the files that have one of `suffixes`, and the manifests of the archives given.

    `warnings` say what was left out, and `faults` what should have been read and cannot be.
    """

    suffixes: Collection[str]
    password: str | None = field(repr=False)
    files: dict[Hashable, FoundFile] = field(default_factory=dict)
    manifests: dict[str, Manifest] = field(default_factory=dict)
    warnings: list[Localized] = field(default_factory=list)
    faults: list[Localized] = field(default_factory=list)

    def add(self, path: Path) -> None:
        known_faults, known_warnings = len(self.faults), len(self.warnings)
        if is_folder(path):
            listed = _listed([_on_disk(file, path, self.password) for file in self._walk(path)])
        else:
            file = _on_disk(path, path.parent, self.password)
            listed = self._opened(file, given=True) if file.suffix == ZIP else [file]
        found = list(self._readable(listed))
        if not found and len(self.faults) == known_faults:
            cause = "file.holds_nothing" if is_folder(path) or path.suffix.lower() == ZIP else "file.unsupported"
            self.faults.append(say(cause, path=shown(path), formats=", ".join(self.suffixes)))
            del self.warnings[known_warnings:]
        self.files |= {file.identity: file for file in found}

    def _walk(self, top: Path) -> Iterator[Path]:
        """Linked folders come last, so that a folder which is also here under its own name is read under that."""
        seen: set[Path] = set()
        pending = deque([top])
        while pending:
            folder = pending.popleft()
            real = _real(folder)
            if real in seen or real in _real(top).parents:
                self.warnings.append(say("left_out.linked_again", path=shown(folder)))
                continue
            seen.add(real)
            try:
                entries = sorted(folder.iterdir())
            except OSError as error:
                self.faults.append(say("file.unreadable", path=shown(folder), cause=error.strerror))
                continue
            for entry in entries:
                if self._is_hidden(shown(entry), entry.name):
                    continue
                if not is_folder(entry):
                    yield entry
                elif entry.is_symlink():
                    pending.append(entry)
                else:
                    pending.appendleft(entry)

    def _is_hidden(self, path: str, name: str) -> bool:
        """Says so too, unless it is one of the files that systems and editors leave in any folder."""
        if _LITTER.match(name):
            return True
        if name.startswith(".") and (warning := say("left_out.hidden", path=path)) not in self.warnings[-1:]:
            self.warnings.append(warning)
        return name.startswith(".")

    def _readable(self, files: list[FoundFile]) -> Iterator[FoundFile]:
        names = {file.relative for file in files}
        for file in files:
            if file.suffix not in self.suffixes:
                self.warnings.append(say("left_out.unsupported", path=file.path, formats=", ".join(self.suffixes)))
            elif file.relative.name == "queries.jsonl" and file.relative.with_name("corpus.jsonl") in names:
                self.warnings.append(say("left_out.questions", path=file.path))
            elif file.suffix == ZIP:
                known_faults = len(self.faults)
                members = list(self._readable(self._opened(file, given=False)))
                if not members and len(self.faults) == known_faults:
                    self.warnings.append(say("left_out.holds_nothing", path=file.path))
                yield from (replace(one, relative=file.relative.with_suffix("") / one.relative) for one in members)
            else:
                yield file

    def _opened(self, file: FoundFile, *, given: bool) -> list[FoundFile]:
        try:
            return self._members(file, given=given)
        except IngestError as error:
            self.faults.append(error.localized)
            return []

    def _members(self, file: FoundFile, *, given: bool) -> list[FoundFile]:
        archive = Zip(file.load())
        members = [
            FoundFile(
                (file.identity, entry.header_offset),
                f"{file.path}: {name}",
                PurePosixPath(name),
                file.relative.stem,
                partial(archive.read, name, entry),
            )
            for name, entry in archive.members
            if not any(self._is_hidden(f"{file.path}: {part}", part.name) for part in _from_the_top(name))
        ]
        # Zipping a folder puts its name in front of every file's.
        folders = {member.relative.parent.parts[:1] for member in members}
        if len(folders) == 1 and all(folders):
            members = [replace(member, relative=PurePosixPath(*member.relative.parts[1:])) for member in members]
        source = next((member for member in members if str(member.relative) == MANIFEST_NAME), None)
        if not (given and source):
            return _listed(members)
        manifest = parse_manifest(source.load().text(), source.path)
        chosen = _chosen(_listed(members), manifest, source.path)
        self.manifests[source.path] = manifest
        return chosen


def _on_disk(file: Path, folder: Path, password: str | None) -> FoundFile:
    relative = PurePosixPath(shown(file.relative_to(folder).as_posix()))
    resolved = _real(file)
    return FoundFile(resolved, shown(file), relative, shown(resolved.parent.name), partial(_load, file, password))


def _load(file: Path, password: str | None) -> SourceFile:
    path = shown(file)
    try:
        status = file.stat()
        limits.check_size(path, status.st_size)
        # Reading a pipe or a device would never end.
        data = file.read_bytes() if stat.S_ISREG(status.st_mode) else b""
        return SourceFile(path, shown(file.name), data, password=password)
    except OSError as error:
        raise IngestError(say("file.unreadable", path=path, cause=error.strerror)) from error


def _listed(files: list[FoundFile]) -> list[FoundFile]:
    visible = (file for file in files if file.relative.name != MANIFEST_NAME)
    return sorted(visible, key=lambda file: (_natural_order(file.relative), file.relative))


def _real(path: Path) -> Path:
    """Unlike `resolve`, it bears a link that leads to itself."""
    return Path(os.path.realpath(path))


def _from_the_top(name: str) -> list[PurePosixPath]:
    return [*reversed(PurePosixPath(name).parents), PurePosixPath(name)]


def _natural_order(path: PurePosixPath) -> list[str]:
    """Chapter 2 before chapter 10."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(12), part.casefold()) for part in path.parts]


def _chosen(members: list[FoundFile], manifest: Manifest, manifest_path: str) -> list[FoundFile]:
    """A manifest in an archive speaks for the archive's own files, and can reach no others."""
    if manifest.archive:
        raise IngestError(say("manifest.zipped_download", path=manifest_path))
    chosen: dict[Hashable, FoundFile] = {}
    for listed in manifest.files:
        wanted = PurePosixPath(canonical(listed.as_posix()))
        inside = [member for member in members if member.relative.is_relative_to(wanted)]
        if not inside:
            raise IngestError(say("manifest.not_zipped", path=manifest_path, wanted=wanted))
        for member in inside:
            folder = wanted.parent if member.relative == wanted else wanted
            chosen[member.identity] = replace(member, relative=member.relative.relative_to(folder))
    return list(chosen.values()) or members
