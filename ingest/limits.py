"""How much Atlas agrees to read, so that no file can exhaust the machine's memory or time."""

from dataclasses import dataclass

from ingest.errors import IngestError


@dataclass(frozen=True, slots=True)
class Limit:
    most: int
    unit: str
    remedy: str
    scale: int = 1

    def check(self, path: str, amount: int) -> None:
        if amount > self.most * self.scale:
            raise IngestError(f"{path} is over the limit of {self.most:,} {self.unit}. {self.remedy}.")


_MB = 1_000_000
_WITH_PICTURES = (".pdf", ".epub", ".docx", ".zip")
_SPLIT = "Split it into smaller files"
_UNPACK = "Unpack it and give the folder, or split it"

FILE_BYTES = Limit(500, "MB for a file", _SPLIT, _MB)
TEXT_BYTES = Limit(100, "MB for a file of text or markup", _SPLIT, _MB)
MARKUP_TAGS = Limit(3_000_000, "HTML or XML tags", _SPLIT)
PDF_PAGES = Limit(10_000, "pages for a PDF", "Split it into volumes")
ARCHIVE_BYTES = Limit(1_000, "MB for an archive once unpacked", _UNPACK, _MB)
ARCHIVE_MEMBERS = Limit(20_000, "files in an archive", _UNPACK)
ARCHIVE_DEPTH = Limit(3, "archives one inside another", "Unpack the outer ones")
PARAGRAPH_CHARACTERS = Limit(1_000_000, "characters in a paragraph", "Break the text into paragraphs")


def check_size(path: str, size: int) -> None:
    """Before a file is loaded. Only the formats that carry pictures may be large."""
    (FILE_BYTES if path.lower().endswith(_WITH_PICTURES) else TEXT_BYTES).check(path, size)


@dataclass(slots=True)
class Expansion:
    """What an archive has unpacked to so far. The archives inside it add to the same count."""

    size: int = 0
    members: int = 0

    def add(self, path: str, *, size: int = 0, members: int = 0) -> None:
        self.size += size
        self.members += members
        ARCHIVE_BYTES.check(path, self.size)
        ARCHIVE_MEMBERS.check(path, self.members)
