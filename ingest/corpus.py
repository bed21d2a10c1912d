"""From a name and some paths to a corpus's documents."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corpora import Archive, Manifest, catalog, read_manifest
from ingest.archive import download, verified_members
from ingest.assembly import assemble, with_references
from ingest.canonical import canonical
from ingest.documents import Document
from ingest.drafts import Draft
from ingest.errors import IngestError
from ingest.files import MANIFEST_NAME, read_files
from ingest.language import detect_language
from ingest.progress import Progress
from ingest.readers.ucdm import read_ucdm
from ingest.readers.urantia import read_urantia

_BOOK_READERS = {"urantia": read_urantia, "ucdm": read_ucdm}
_SAMPLED_LINES = 300


@dataclass(frozen=True, slots=True)
class Corpus:
    """A corpus as read, before it is indexed."""

    name: str
    title: str
    language: str
    rights: str
    examples: list[str]
    glossary: dict[str, str]
    documents: list[Document]
    warnings: list[str]


def read_corpus(
    name: str,
    paths: Sequence[Path],
    *,
    downloads: Path,
    progress: Progress,
    language: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    manifest, paths = _manifest_and_paths(name, paths)
    language = language or manifest.language
    if language and not re.fullmatch(r"[a-zA-Z]{2}([-_][a-zA-Z]+)?", language):
        raise IngestError(f"'{language}' is not a language code. Use two letters, such as es or en.")

    warnings: list[str] = []
    if manifest.archive:
        drafts = _read_archive(manifest.archive, paths, downloads, progress)
    else:
        drafts, warnings = read_files(paths, encoding or manifest.encoding, progress)
    if pattern := manifest.reference_pattern:
        drafts = [with_references(draft, pattern) for draft in drafts]
        if not any(block.ref for draft in drafts for block in draft.blocks):
            raise IngestError(
                f"No paragraph opens with the manifest's reference_pattern, {pattern.pattern}. Correct it."
            )

    language = language[:2].lower() if language else detect_language(_sample(drafts))
    taken: Counter[str] = Counter()
    documents = [document for draft in drafts if (document := assemble(draft, language, taken)).text]
    if repeated := _repeated(Counter(document.name for document in documents)):
        raise IngestError(
            f"More than one record in {', '.join(map(str, paths))} has the _id {repeated}. Make each unique."
        )
    if repeated := _repeated(taken):
        warnings.append(f"References that recur were numbered (2), (3) and so on: {repeated}.")
    warnings += [warning for draft in drafts for warning in draft.warnings]
    title = canonical(manifest.title or name)
    return Corpus(
        name,
        title,
        language,
        manifest.rights,
        manifest.examples,
        manifest.glossary,
        documents,
        list(map(canonical, warnings)),
    )


def _manifest_and_paths(name: str, paths: Sequence[Path]) -> tuple[Manifest, Sequence[Path]]:
    _require(paths)
    known = catalog()
    if name in known and (known[name].archive or not paths):
        return known[name], paths or known[name].files
    if not paths:
        raise IngestError(
            f"'{name}' is not in the catalog ({', '.join(known)}). For your own corpus, "
            f"give its files or folder: atlas ingest {name} PATH"
        )
    given = [path for path in paths if path.suffix.lower() == ".toml"]
    manifests = given or [path / MANIFEST_NAME for path in paths if (path / MANIFEST_NAME).is_file()]
    if len(manifests) > 1:
        raise IngestError(f"A corpus has one manifest, but there are {' and '.join(map(str, manifests))}. Keep one.")
    if not manifests:
        return Manifest(), paths
    manifest = read_manifest(manifests[0])
    _require(manifest.files)
    # A manifest that lists files speaks for its folder.
    others = [path for path in paths if path not in given and not (manifest.files and path == manifests[0].parent)]
    files = [*manifest.files, *others]
    return manifest, files if files or manifest.archive else [manifests[0].parent]


def _require(paths: Sequence[Path]) -> None:
    for path in paths:
        if not path.exists():
            raise IngestError(f"{path} does not exist. Check the path.")


def _read_archive(archive: Archive, paths: Sequence[Path], downloads: Path, progress: Progress) -> list[Draft]:
    if len(paths) > 1:
        raise IngestError("A catalog corpus takes one path, its archive. For your own files, choose another name.")
    path = paths[0] if paths else download(archive, downloads, progress)
    progress("Reading", 0, 0)
    return _BOOK_READERS[archive.reader](verified_members(archive, path, shown_as=str(path)))


def _sample(drafts: list[Draft]) -> str:
    """Lines from all over the corpus, since a book may open with a licence in another language."""
    lines = [line.text for draft in drafts for block in draft.blocks for line in block.lines]
    return " ".join(canonical(line[:200]) for line in lines[:: len(lines) // _SAMPLED_LINES + 1])


def _repeated(uses: Counter[str]) -> str:
    names = [name for name, count in uses.items() if count > 1]
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")
