"""`atlas doctor`: each thing that Atlas depends on, whether it is sound, and the fix if not."""

import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from atlas.encoders import CHECKER, RERANKER, Embedder, Reranker
from atlas.encoders.loading import conversion_folder
from atlas.encoders.runtime import Kind
from atlas.errors import AtlasError
from atlas.group import SIGN_IN_FILE, read_group
from atlas.library import Library
from atlas.settings import Settings
from atlas.upkeep.damage import examine_stores
from atlas.upkeep.findings import Finding, finding

_LEAST_FREE_BYTES = 500_000_000


def examine(home: Path, library: Library, settings: Settings, mode_faults: list[str]) -> list[Finding]:
    """It changes nothing, downloads nothing and calls no model."""
    return [
        _free_space(home),
        _model(settings.embedder, "embedder", lambda: library.encoders.embedder(settings.embedder)),
        _model(RERANKER, "reranker", library.encoders.reranker),
        *([_model(CHECKER, "checker")] if settings.has_model else []),
        _endpoint(settings),
        *_chroma_server(settings),
        *_sign_in(home / SIGN_IN_FILE),
        *examine_stores(home, library),
        *(finding("mode", "It cannot be used.", fault) for fault in mode_faults),
    ]


def _free_space(home: Path) -> Finding:
    existing = next(folder for folder in [home, *home.parents] if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        return finding("home", f"{existing} is not a writable folder.", "Correct its permissions, or ATLAS_HOME.")
    free = shutil.disk_usage(existing).free
    fix = "Free some disk space, or remove a corpus with: atlas remove NAME" if free < _LEAST_FREE_BYTES else None
    return finding("home", f"{home} has {free / 1e9:.1f} GB of free space.", fix)


def _model(name: str, kind: Kind, load: Callable[[], Embedder | Reranker] | None = None) -> Finding:
    """With no `load`, as for a model that takes long to load, it only looks for the files."""
    if not conversion_folder(name, kind).exists():
        return finding(kind, f"{name} is not prepared yet. The next ingest downloads and converts it.")
    if load is None:
        return finding(kind, f"{name} is prepared. It was not loaded.")
    try:
        notice = load().notice
    except AtlasError as error:
        return finding(kind, f"{name} does not load.", str(error))
    return finding(kind, notice.en if notice else f"{name} runs in int8.")


def _endpoint(settings: Settings) -> Finding:
    if not settings.has_model:
        return finding("model", "None is set up, so answers are extractive. ANTHROPIC_API_KEY turns one on.")
    if settings.api_key and not settings.api_key.get_secret_value().isascii():
        return finding("model", "The API key has characters that no key has.", "Copy ANTHROPIC_API_KEY again.")
    try:
        address = urlsplit(settings.base_url or "https://api.anthropic.com")
        is_valid = address.scheme in {"http", "https"} and address.hostname and address.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        return finding("model", "ANTHROPIC_BASE_URL is not an address.", "Write it like http://127.0.0.1:8080.")
    if address.path.rstrip("/").endswith("/v1"):
        return finding("model", "ANTHROPIC_BASE_URL ends in /v1, which is added anyway.", "Remove the /v1.")
    key = "with a key" if settings.api_key else "with no key"
    return finding("model", f"{settings.model} at {address.hostname}, {key}. It was not called.")


def _chroma_server(settings: Settings) -> Iterator[Finding]:
    if settings.chroma_url:
        from atlas.library.chroma_server import greet  # Its HTTP library is slow to import.

        try:
            greet(settings.chroma_url)
            yield finding("chroma", "The server answers.")
        except AtlasError as error:
            yield finding("chroma", "The server is down.", str(error))


def _sign_in(path: Path) -> Iterator[Finding]:
    if path.exists():
        try:
            yield finding("sign-in", f"It is set up for {read_group(path).address}. The provider was not called.")
        except AtlasError as error:
            yield finding("sign-in", "It cannot be used.", str(error))
