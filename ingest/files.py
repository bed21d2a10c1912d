"""Gives each of a user's files its name and its reader."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from ingest import limits
from ingest.canonical import canonical
from ingest.drafts import Draft, SourceFile
from ingest.errors import IngestError
from ingest.finding import ZIP, FoundFile
from ingest.own_references import with_references
from ingest.progress import Progress
from ingest.readers.docx import read_docx
from ingest.readers.epub import read_epub
from ingest.readers.html import read_html
from ingest.readers.jsonl import read_jsonl
from ingest.readers.markdown import read_markdown
from ingest.readers.pdf import read_pdf
from ingest.readers.text import read_text
from ingest.wording import say

READERS: dict[str, Callable[[SourceFile], list[Draft]]] = {
    ".txt": read_text,
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".pdf": read_pdf,
    ".epub": read_epub,
    ".docx": read_docx,
    ".html": read_html,
    ".htm": read_html,
    ".xhtml": read_html,
    ".jsonl": read_jsonl,
}
SUFFIXES = (*READERS, ZIP)


def read_files(
    files: Sequence[FoundFile], encoding: str | None, references: re.Pattern[str] | None, progress: Progress
) -> list[Draft]:
    drafts: list[Draft] = []
    for done, (file, name) in enumerate(zip(files, _names(files), strict=True)):
        progress("Reading", done, len(files))
        source = replace(file.load(), name=name, encoding=encoding)
        read = [with_references(draft, references) for draft in (READERS[file.suffix](source) if source.data else [])]
        _check(file.path, read)
        drafts += read
    return drafts


def _names(files: Sequence[FoundFile]) -> Iterator[str]:
    """A file is cited without its extension, or by more of its path where that is ambiguous."""
    choices = [
        [
            canonical(str(name))
            for name in (file.relative.with_suffix(""), file.relative, PurePosixPath(file.origin, file.relative.name))
        ]
        for file in files
    ]
    uses = Counter(name for names in choices for name in set(names))
    for number, names in enumerate(choices, 1):
        yield next((name for name in names if uses[name] == 1), f"{names[-1]} (file {number})")


def _check(path: str, drafts: list[Draft]) -> None:
    blocks = [block for draft in drafts for block in draft.blocks]
    for block in blocks:
        limits.PARAGRAPH_CHARACTERS.check(path, sum(len(line.text) for line in block.lines))
    if not any(canonical(line.text) for block in blocks for line in block.lines):
        raise IngestError(say("file.empty", path=path))
