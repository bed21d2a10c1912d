"""An edition's Chroma collection: in a directory of its own that is written once, or on a server.

Embedded Chroma gives stale or lost results when one process writes to a directory that another
has open, and frees no disk on deletion. A directory for each edition avoids both.
"""

import json
import re
import secrets
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import chromadb
import httpx
import numpy as np
from chromadb.config import Settings
from chromadb.errors import ChromaError, NotFoundError

from atlas.encoders import Floats
from atlas.errors import AtlasError
from atlas.library.storage import FORMAT, ON_SERVER, DamagedIndexError, read_versioned
from atlas.messages import say

_EMBEDDED_NAME = "passages"
_GREETING_SECONDS, _REPLY_SECONDS = 5, 30
# Saved after every batch: Chroma rewrites an unsaved index each time that any reader opens it.
_INDEX = {"hnsw": {"space": "cosine", "ef_search": 200, "sync_threshold": 1}}


def write_vectors(folder: Path, batches: Iterable[Floats], server: str | None) -> None:
    name = _EMBEDDED_NAME
    if server:
        # Named on disk first, so that the next run can delete what a killed one left on the server.
        name = f"atlas-{secrets.token_hex(12)}"
        (folder / ON_SERVER).write_text(json.dumps({"format": FORMAT, "collection": name}), encoding="utf-8")
    try:
        with _reaching(server), closing(_client(folder, server)) as client:
            # Only with both arguments is Chroma's own embedder, which downloads a model, switched off.
            collection = client.create_collection(name, embedding_function=None, configuration=_INDEX)
            written = 0
            for batch in batches:
                collection.add(ids=list(map(str, range(written, written + len(batch)))), embeddings=batch)
                written += len(batch)
    except ChromaError as error:
        raise OSError(str(error)) from error


def drop_collection(folder: Path, server: str | None) -> None:
    """Delete the collection that `folder` names on the server."""
    if server and (name := (folder / ON_SERVER).read_bytes()):
        with _reaching(server), closing(_client(folder, server)) as client, suppress(NotFoundError):
            client.delete_collection(json.loads(name)["collection"])


def greet(server: str) -> None:
    """Chroma's own client would wait for ever on a server that accepts a connection and says nothing."""
    with _reaching(server):
        httpx.get(f"{server.rstrip('/')}/api/v2/heartbeat", timeout=_GREETING_SECONDS).raise_for_status()


class Vectors:
    def __init__(self, folder: Path, corpus: str, server: str | None) -> None:
        on_server = (folder / ON_SERVER).exists()
        if on_server and not server:
            raise AtlasError(say("fault.on_server", corpus=corpus))
        self._corpus, self._server = corpus, server if on_server else None
        name = read_versioned(folder / ON_SERVER)["collection"] if on_server else _EMBEDDED_NAME
        with self._reading():
            client = _client(folder, self._server)
            self.close = weakref.finalize(self, client.close)
            self._collection = client.get_collection(name, embedding_function=None)

    def count(self) -> int:
        with self._reading():
            return int(self._collection.count())

    def of_all(self, passages: Sequence[int]) -> Floats:
        with self._reading():
            found = self._collection.get(list(map(str, passages)), include=["embeddings"])
            row = {int(id_): number for number, id_ in enumerate(found["ids"])}
            return np.asarray(found["embeddings"], dtype=np.float32)[[row[passage] for passage in passages]]

    def nearest(self, vector: Floats, count: int, among: Sequence[int] | None = None) -> dict[int, float]:
        """The closest passages first, each with its cosine."""
        ids = None if among is None else list(map(str, among))
        with self._reading():
            found = self._collection.query(query_embeddings=[vector], n_results=count, ids=ids, include=["distances"])
        return {int(id_): 1 - distance for id_, distance in zip(found["ids"][0], found["distances"][0], strict=True)}

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with _reaching(self._server):
                yield
        except (ChromaError, ValueError, LookupError) as error:
            if re.search("disk is full|disk I/O|readonly|No space", str(error)):  # Chroma writes even to read.
                raise AtlasError(say("fault.vectors_need_space", corpus=self._corpus, cause=error)) from error
            raise DamagedIndexError(self._corpus, error) from error


def _client(folder: Path, server: str | None) -> Any:
    # No _env_file: a stray .env in the working folder must not redirect the client.
    settings = Settings(anonymized_telemetry=False, _env_file=None)
    if not server:
        return chromadb.PersistentClient(folder, settings)
    greet(server)
    client: Any = chromadb.HttpClient(server, settings=settings)
    client._server._session.timeout = _REPLY_SECONDS  # Chroma has no setting for it.
    return client


@contextmanager
def _reaching(server: str | None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Chroma raises a bare Exception for any reply that is not its own, such as a proxy's 502.
        if not (server and (isinstance(error, httpx.HTTPError | httpx.InvalidURL) or type(error) is Exception)):
            raise
        raise AtlasError(say("fault.server_down", server=server, cause=type(error).__name__)) from error
