"""`atlas doctor`: each thing that Atlas depends on, whether it is sound, and the fix if not."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel

from atlas.database import database_fault
from atlas.encoders import RERANKER, Embedder, Reranker
from atlas.encoders.loading import conversion_folder
from atlas.encoders.runtime import Kind
from atlas.errors import AtlasError
from atlas.library import Library
from atlas.library.health import damaged_indexes
from atlas.library.storage import KEYWORDS, changed_files
from atlas.settings import Settings
from atlas.upkeep.databases import newest_formats, refuse_newer

_LEAST_FREE_BYTES = 500_000_000
_REPAIR = "Rebuild it from the stored text with: atlas doctor --repair"


class Finding(BaseModel, frozen=True):
    subject: str
    ok: bool
    detail: str
    fix: str | None = None


def examine(home: Path, library: Library, settings: Settings, mode_faults: list[str]) -> list[Finding]:
    """It changes nothing, downloads nothing and calls no model."""
    return [
        _free_space(home),
        _model(settings.embedder, "embedder"),
        _model(RERANKER, "reranker"),
        _endpoint(settings),
        *_chroma_server(settings),
        *(_database(home / name) for name in newest_formats() if (home / name).exists()),
        *(_corpus(library, name) for name in library.names()),
        *_kept_texts(library),
        *(_finding("mode", "It cannot be used.", fault) for fault in mode_faults),
    ]


def _finding(subject: str, detail: str, fix: str | None = None) -> Finding:
    return Finding(subject=subject, ok=fix is None, detail=detail, fix=fix)


def _free_space(home: Path) -> Finding:
    existing = next(folder for folder in [home, *home.parents] if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        return _finding("home", f"{existing} is not a writable folder.", "Correct its permissions, or ATLAS_HOME.")
    free = shutil.disk_usage(existing).free
    fix = "Free some disk space, or remove a corpus with: atlas remove NAME" if free < _LEAST_FREE_BYTES else None
    return _finding("home", f"{home} has {free / 1e9:.1f} GB of free space.", fix)


def _model(name: str, kind: Kind) -> Finding:
    folder = conversion_folder(name, kind)
    if not folder.exists():
        return _finding(kind, f"{name} is not prepared yet. The first ingest downloads and converts it.")
    try:
        notice = (Embedder(name) if kind == "embedder" else Reranker()).notice
    except AtlasError as error:
        return _finding(kind, f"{name} does not load.", str(error))
    return _finding(kind, notice.en if notice else f"{name} runs in int8.")


def _endpoint(settings: Settings) -> Finding:
    if not settings.has_model:
        return _finding("model", "None is set up, so answers are extractive. ANTHROPIC_API_KEY turns one on.")
    if settings.api_key and not settings.api_key.get_secret_value().isascii():
        return _finding("model", "The API key has characters that no key has.", "Copy ANTHROPIC_API_KEY again.")
    try:
        address = urlsplit(settings.base_url or "https://api.anthropic.com")
        is_valid = address.scheme in {"http", "https"} and address.hostname and address.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        return _finding("model", "ANTHROPIC_BASE_URL is not an address.", "Write it like http://127.0.0.1:8080.")
    if address.path.rstrip("/").endswith("/v1"):
        return _finding("model", "ANTHROPIC_BASE_URL ends in /v1, which is added anyway.", "Remove the /v1.")
    key = "with a key" if settings.api_key else "with no key"
    return _finding("model", f"{settings.model} at {address.hostname}, {key}. It was not called.")


def _chroma_server(settings: Settings) -> Iterator[Finding]:
    if settings.chroma_url:
        from atlas.library.vectors import greet  # Chroma takes a second to import.

        try:
            greet(settings.chroma_url)
            yield _finding("chroma", "The server answers.")
        except AtlasError as error:
            yield _finding("chroma", "The server is down.", str(error))


def _database(path: Path) -> Finding:
    try:
        if fault := database_fault(path):
            fix = (
                "Move it away, and Atlas starts an empty one. To bring back an earlier one, run "
                f"ATLAS_HOME=NEW_FOLDER atlas restore FILE, and copy {path.name} from there."
            )
            return _finding(path.stem, f"{path} is damaged ({fault}).", fix)
        refuse_newer(path)
    except AtlasError as error:
        return _finding(path.stem, "It cannot be read.", str(error))
    return _finding(path.stem, "The database is sound.")


def _corpus(library: Library, name: str) -> Finding:
    subject = f"corpus {name}"
    try:
        with library.borrowed(name) as edition:
            if changed_files(edition.folder):
                return _finding(
                    subject, "Its stored text is damaged.", "Ingest the same files again, or restore a backup."
                )
            faults = [f"Its {index} index is damaged: {why}." for index, why in damaged_indexes(edition).items()]
    except AtlasError as error:
        return _finding(subject, "It cannot be read.", str(error))
    if not (edition.folder / KEYWORDS).exists() or not edition.has_vectors:
        faults.append("An index is missing, unless an ingest is building it now.")
    elif edition.vectors_are_misplaced:
        faults.append("Its vectors are not where ATLAS_CHROMA_URL says.")
    if faults:
        return _finding(subject, " ".join(faults), _REPAIR)
    return _finding(subject, f"Edition {edition.info.edition} is whole: {edition.info.passages:,} passages.")


def _kept_texts(library: Library) -> Iterator[Finding]:
    """Older editions, which only saved turns still need."""
    for folder in library.stored_editions():
        name = folder.parents[1].name
        with suppress(AtlasError):  # A damaged pointer is reported with its corpus.
            if folder.name != library.published_id(name) and changed_files(folder):
                detail = f"The text of the older edition {folder.name} is damaged, so its turns cannot be verified."
                yield _finding(f"corpus {name}", detail, "Restore a backup, or ingest that edition's files again.")
