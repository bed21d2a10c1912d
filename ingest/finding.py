"""Finds the files in what a user gives: files, folders and zip archives."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from corpora.manifest import Manifest, parse_manifest
from ingest import limits
from ingest.canonical import canonical
from ingest.drafts import SourceFile
from ingest.errors import IngestError
from ingest.paths import shown
from ingest.wording import Localized, say
from ingest.zips import Zip

MANIFEST_NAME = "corpus.toml"
ZIP = ".zip"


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
class Finding:
    """Gathers the files that have one of `suffixes`, and the manifests of the archives given."""

    suffixes: Collection[str]
    password: str | None = field(repr=False)
    files: dict[Hashable, FoundFile] = field(default_factory=dict)
    manifests: dict[str, Manifest] = field(default_factory=dict)
    warnings: list[Localized] = field(default_factory=list)

    def add(self, path: Path) -> None:
        if path.is_dir():
            listed = _listed([_on_disk(file, path, self.password) for file in path.rglob("*") if not file.is_dir()])
        else:
            file = _on_disk(path, path.parent, self.password)
            listed = self._members(file, given=True) if file.suffix == ZIP else [file]
        found = list(self._readable(listed))
        if not found:
            holds = path.is_dir() or path.suffix.lower() == ZIP
            cause = "file.holds_nothing" if holds else "file.unsupported"
            raise IngestError(say(cause, path=shown(path), formats=", ".join(self.suffixes)))
        self.files |= {file.identity: file for file in found}

    def _readable(self, files: list[FoundFile]) -> Iterator[FoundFile]:
        names = {file.relative for file in files}
        for file in files:
            if file.suffix not in self.suffixes:
                self.warnings.append(say("left_out.unsupported", path=file.path, formats=", ".join(self.suffixes)))
            elif file.relative.name == "queries.jsonl" and file.relative.with_name("corpus.jsonl") in names:
                self.warnings.append(say("left_out.questions", path=file.path))
            elif file.suffix == ZIP:
                members = list(self._readable(self._members(file, given=False)))
                if not members:
                    self.warnings.append(say("left_out.holds_nothing", path=file.path))
                yield from (replace(one, relative=file.relative.with_suffix("") / one.relative) for one in members)
            else:
                yield file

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
            if not _is_hidden(PurePosixPath(name))
        ]
        # Zipping a folder puts its name in front of every file's.
        folders = {member.relative.parent.parts[:1] for member in members}
        if len(folders) == 1 and all(folders):
            members = [replace(member, relative=PurePosixPath(*member.relative.parts[1:])) for member in members]
        source = next((member for member in members if str(member.relative) == MANIFEST_NAME), None)
        if not (given and source):
            return _listed(members)
        manifest = self.manifests[source.path] = parse_manifest(source.load().text(), source.path)
        return _chosen(_listed(members), manifest, source.path)


def _on_disk(file: Path, folder: Path, password: str | None) -> FoundFile:
    relative = PurePosixPath(shown(file.relative_to(folder).as_posix()))
    resolved = file.resolve()
    return FoundFile(resolved, shown(file), relative, shown(resolved.parent.name), partial(_load, file, password))


def _load(file: Path, password: str | None) -> SourceFile:
    path = shown(file)
    try:
        limits.check_size(path, file.stat().st_size)
        return SourceFile(path, shown(file.name), file.read_bytes(), password=password)
    except OSError as error:
        raise IngestError(say("file.unreadable", path=path, cause=error.strerror)) from error


def _listed(files: list[FoundFile]) -> list[FoundFile]:
    visible = (file for file in files if not _is_hidden(file.relative) and file.relative.name != MANIFEST_NAME)
    return sorted(visible, key=lambda file: (_natural_order(file.relative), file.relative))


def _is_hidden(relative: PurePosixPath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in relative.parts)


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
