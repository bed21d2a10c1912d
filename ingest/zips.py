"""A zip archive, read in memory and within the limits. EPUB and DOCX files are such archives too."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace

from ingest import limits
from ingest.canonical import canonical
from ingest.drafts import SourceFile, locked
from ingest.errors import IngestError
from ingest.messages import Localized, say

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DIRECTORY_ENTRY = b"PK\x01\x02"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


class Zip:
    """`members` pairs each file with a name that cannot point outside the archive."""

    def __init__(self, file: SourceFile, kind: Localized | None = None) -> None:
        self._file = file
        self._kind = kind or say("zip.kind")
        limits.ARCHIVE_DEPTH.check(file.path, file.depth + 1)
        # Counted before opening, since listing millions of entries is itself the harm.
        limits.ARCHIVE_MEMBERS.check(file.path, file.data.count(_DIRECTORY_ENTRY))
        try:
            self._opened = zipfile.ZipFile(io.BytesIO(file.data))
        except _DAMAGE as error:
            raise self.corrupt() from error
        entries = self._opened.infolist()
        file.expansion.add(file.path, size=sum(entry.file_size for entry in entries), members=len(entries))
        files = (entry for entry in entries if not entry.filename.endswith(("/", "\\")))
        self.members = [(name, entry) for entry in files if (name := _name(entry))]
        self._entries = dict(self.members)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def named(self, name: str) -> SourceFile:
        """A member that the format requires."""
        if name not in self:
            raise self.corrupt()
        return self.read(name, self._entries[name])

    def read(self, name: str, entry: zipfile.ZipInfo) -> SourceFile:
        path = f"{self._file.path}: {name}"
        limits.check_size(path, entry.file_size)
        # The decoders of the other methods cannot be told where to stop.
        if entry.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise IngestError(say("zip.method", path=path))
        try:
            with self._opened.open(entry, pwd=(self._file.password or "").encode()) as stream:
                # With no size, zipfile inflates everything first. With one, a member that lied fails its checksum.
                data = stream.read(entry.file_size + 1)
        except (*_DAMAGE, RuntimeError) as error:
            raise (locked(self._file) if entry.flag_bits & _ENCRYPTED else self.corrupt()) from error
        return replace(self._file, path=path, name=name, data=data, depth=self._file.depth + 1)

    def corrupt(self) -> IngestError:
        return IngestError(say("zip.corrupt", path=self._file.path, kind=self._kind))


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # macOS and Info-ZIP write UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = re.split(r"[/\\]", re.sub(r"^[A-Za-z]:(?=[/\\])", "", canonical(name)))
    return "/".join(part for part in parts if part.strip(". "))
