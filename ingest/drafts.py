"""What a reader receives and what it hands back: a file, and its text as laid out there."""

import codecs
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from ingest import limits
from ingest.canonical import SOFT_HYPHEN
from ingest.errors import IngestError, PasswordError
from ingest.messages import Localized, say
from ingest.progress import Progress, ignore

SECTION_SEPARATOR = " › "
CELL_SEPARATOR = " | "
STRUCK_MARK = "~~"
STRUCK_TAGS = {"del", "s", "strike"}
# By these names people and pages mean Windows' superset, whose dashes and curly quotes would be lost as controls.
_WESTERN = re.compile(r"iso.?8859.1|latin.?1|(us-)?ascii", re.IGNORECASE)
_WIDE = re.compile(r"utf.?(16|32).*", re.IGNORECASE)
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass(frozen=True, slots=True)
class OcrOptions:
    """With `wanted` left open, scans are recognised if Tesseract is installed. `cache` keeps each page's result."""

    wanted: bool | None = None
    language: str | None = None
    cache: Path | None = None
    progress: Progress = ignore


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
    ocr: OcrOptions = OcrOptions()

    def text(self) -> str:
        encoding = self._encoding()
        try:
            codecs.lookup(self.encoding or encoding)  # A mistyped name is an error even where it is not needed.
            text = self.data.decode(encoding)
        except UnicodeDecodeError as error:
            where = {"byte": self.data[error.start], "offset": error.start}
            raise IngestError(say("file.undecodable", path=self.path, encoding=encoding.upper(), **where)) from error
        except (LookupError, ValueError) as error:
            raise IngestError(say("file.unknown_encoding", path=self.path, encoding=self.encoding)) from error
        if "\0" in text:
            raise IngestError(say("file.nul", path=self.path))
        return text.removeprefix("\ufeff")

    def lines(self) -> list[str]:
        """Split at line ends only: a record may hold U+2028 and the like unescaped."""
        return re.split(r"\r\n?|\n", self.text())

    def _encoding(self) -> str:
        """`encoding` was named for a whole folder, so it is for the files that have no mark and are not UTF-8."""
        if marked := next((name for mark, name in _MARKS.items() if self.data.startswith(mark)), None):
            return marked
        # Any bytes would pass for UTF-16, but in it every space and line end has a zero byte.
        if not self.encoding or (b"\0" not in self.data and (_WIDE.fullmatch(self.encoding) or is_utf8(self.data))):
            return "utf-8"
        return "cp1252" if _WESTERN.fullmatch(self.encoding) else self.encoding


def is_utf8(data: bytes) -> bool:
    """The accents of another encoding next to never spell it. Plain ASCII says nothing."""
    try:
        return not data.decode().isascii()
    except UnicodeDecodeError:
        return False


def locked(file: SourceFile) -> PasswordError:
    if file.password:
        return PasswordError(say("file.wrong_password", path=file.path))
    return PasswordError(say("file.locked", path=file.path))


@dataclass(frozen=True, slots=True)
class Page:
    """`label` is what is printed on it. `position` counts the book's pages, and `sheet` a PDF's, which may hold two."""

    position: int
    label: str
    sheet: int = 0
    recognised: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    """`wrapped` says that the break after the line is an accident of layout, not the author's."""

    text: str
    wrapped: bool = True
    page: Page | None = None

    @property
    def ends_in_mid_word(self) -> bool:
        return self.text.rstrip().endswith(SOFT_HYPHEN)

    def ending_as(self, text: str) -> "Line":
        """With canonical text in its place, which has lost the soft hyphen that joins it to the next line."""
        return replace(self, text=text + SOFT_HYPHEN * self.ends_in_mid_word)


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
