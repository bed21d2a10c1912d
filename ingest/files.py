"""Finds a user's files, and the reader for each."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ingest.canonical import canonical
from ingest.drafts import Draft, SourceFile
from ingest.errors import IngestError
from ingest.progress import Progress
from ingest.readers.jsonl import read_jsonl
from ingest.readers.markdown import read_markdown
from ingest.readers.pdf import read_pdf
from ingest.readers.text import read_text

MANIFEST_NAME = "corpus.toml"
READERS: dict[str, Callable[[SourceFile], list[Draft]]] = {
    ".txt": read_text,
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".pdf": read_pdf,
    ".jsonl": read_jsonl,
}
_FORMATS = "Atlas reads " + ", ".join(READERS)


def read_files(paths: Sequence[Path], encoding: str | None, progress: Progress) -> tuple[list[Draft], list[str]]:
    """The drafts of all files and folders, and a warning for each file that a folder had besides."""
    found: dict[Path, tuple[Path, Path]] = {}
    warnings = []
    for path in paths:
        inside = list(_files(path))
        readable = [file for file in inside if file.suffix.lower() in READERS and not _is_beir_queries(file, path)]
        if not readable:
            cause = "holds no readable file" if path.is_dir() else "is not in a supported format"
            raise IngestError(f"{path} {cause}. {_FORMATS}.")
        warnings += [
            f"{file} was left out. {_FORMATS}, but not a set's queries." for file in sorted({*inside} - {*readable})
        ]
        found |= {file.resolve(): (file, file.relative_to(path if path.is_dir() else path.parent)) for file in readable}

    drafts: list[Draft] = []
    for done, (file, name) in enumerate(_named(list(found.values()))):
        progress("Reading", done, len(found))
        drafts += _read(file, name, encoding)
    return drafts, warnings


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for file in sorted(path.rglob("*"), key=_natural_order):
        hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(path).parts)
        if not file.is_dir() and not hidden and file.name != MANIFEST_NAME:
            yield file


def _is_beir_queries(file: Path, given: Path) -> bool:
    return file != given and file.name == "queries.jsonl" and file.with_name("corpus.jsonl").exists()


def _natural_order(path: Path) -> list[str]:
    """Chapter 2 before chapter 10."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(12), part.casefold()) for part in path.parts]


def _named(files: list[tuple[Path, Path]]) -> Iterator[tuple[Path, str]]:
    """A file is cited without its extension, or by more of its path where that is ambiguous."""
    choices = [
        (relative.with_suffix("").as_posix(), relative.as_posix(), f"{file.resolve().parent.name}/{file.name}")
        for file, relative in files
    ]
    uses = Counter(name for names in choices for name in set(names))
    for (file, _), names in zip(files, choices, strict=True):
        yield file, next((name for name in names if uses[name] == 1), file.as_posix())


def _read(file: Path, name: str, encoding: str | None) -> list[Draft]:
    try:
        data = file.read_bytes()
    except OSError as error:
        raise IngestError(f"{file} cannot be read ({error.strerror}). Check its permissions.") from error
    drafts = READERS[file.suffix.lower()](SourceFile(str(file), name, data, encoding)) if data else []
    if not any(canonical(line.text) for draft in drafts for block in draft.blocks for line in block.lines):
        raise IngestError(f"{file} is empty: it has no text to quote. Fill it or leave it out.")
    return drafts
