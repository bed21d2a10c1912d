"""What a reader receives and what it hands back: a file, and its text as laid out there."""

import codecs
import re
from dataclasses import dataclass, field

from ingest import limits
from ingest.errors import IngestError
from ingest.wording import Localized, say

SECTION_SEPARATOR = " › "
CELL_SEPARATOR = " | "
STRUCK_MARK = "~~"
STRUCK_TAGS = {"del", "s", "strike"}
# By these names people and pages mean Windows' superset, whose dashes and curly quotes would be lost as controls.
_WESTERN = re.compile(r"iso.?8859.1|latin.?1|(us-)?ascii", re.IGNORECASE)
# One encoding serves a whole folder, which may hold UTF-8 files too: ó would become Ã³.
_GARBLED_UTF8 = re.compile("^ï»¿|[a-z]Ã[¡-¿]|â€|Â[¡¿«]")


@dataclass(frozen=True, slots=True)
class SourceFile:
    """`path` is for messages; `name` is what the file is cited as; `depth` counts the archives around it."""

    path: str
    name: str
    data: bytes
    encoding: str | None = None
    password: str | None = field(default=None, repr=False)
    depth: int = 0
    expansion: limits.Expansion = field(default_factory=limits.Expansion, compare=False)

    def text(self) -> str:
        encoding = "cp1252" if _WESTERN.fullmatch(self.encoding or "") else self.encoding or "utf-8"
        try:
            text = self.data.decode(encoding)
        except LookupError as error:
            raise IngestError(say("file.unknown_encoding", encoding=self.encoding)) from error
        except UnicodeDecodeError as error:
            raise IngestError(
                say(
                    "file.undecodable",
                    path=self.path,
                    encoding=self.encoding or "UTF-8",
                    byte=self.data[error.start],
                    offset=error.start,
                )
            ) from error
        if "\0" in text:
            raise IngestError(say("file.nul", path=self.path))
        if not codecs.lookup(encoding).name.startswith("utf") and _GARBLED_UTF8.search(text):
            raise IngestError(say("file.garbled", path=self.path, encoding=self.encoding))
        return text.removeprefix("\ufeff")

    def lines(self) -> list[str]:
        """Split at line ends only: a record may hold U+2028 and the like unescaped."""
        return re.split(r"\r\n?|\n", self.text())


def locked(file: SourceFile) -> IngestError:
    if file.password:
        return IngestError(say("file.wrong_password", path=file.path))
    return IngestError(say("file.locked", path=file.path))


@dataclass(frozen=True, slots=True)
class Page:
    """`sheet` counts from 1 in the file; `label` is what is printed on it, and may repeat."""

    sheet: int
    label: str


@dataclass(frozen=True, slots=True)
class Line:
    """`wrapped` says that the break after the line is an accident of layout, not the author's."""

    text: str
    wrapped: bool = True
    page: Page | None = None


@dataclass(frozen=True, slots=True)
class Block:
    """The lines of one paragraph. `ref` is set when the book gives the paragraph one."""

    lines: list[Line]
    section: str = ""
    ref: str | None = None


@dataclass(frozen=True, slots=True)
class Draft:
    """A document whose lines are not yet joined. `title` is empty unless the file states one."""

    name: str
    blocks: list[Block]
    title: str = ""
    warnings: list[Localized] = field(default_factory=list)
