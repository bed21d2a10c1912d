"""An edition's Chroma collection, in a directory of its own that is written once.

Embedded Chroma gives stale or lost results when one process writes to a directory that another
has open, and frees no disk on deletion. A directory for each edition avoids both.
"""

import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import chromadb
from chromadb.config import Settings

from atlas.encoders import Floats

_COLLECTION = "passages"


def _client(folder: Path) -> Any:
    # No _env_file: a stray .env in the working folder must not redirect the client.
    return chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False, _env_file=None))


def write_vectors(folder: Path, batches: Iterable[Floats]) -> None:
    client = _client(folder)
    try:
        # Only with both arguments is Chroma's own embedder, which downloads a model, switched off.
        collection = client.create_collection(
            _COLLECTION, embedding_function=None, configuration={"hnsw": {"space": "cosine", "ef_search": 200}}
        )
        written = 0
        for batch in batches:
            collection.add(ids=[str(number) for number in range(written, written + len(batch))], embeddings=batch)
            written += len(batch)
    finally:
        client.close()


class Vectors:
    def __init__(self, folder: Path) -> None:
        client = _client(folder)
        weakref.finalize(self, client.close)
        self._collection = client.get_collection(_COLLECTION, embedding_function=None)

    def nearest(self, vector: Floats, count: int) -> dict[int, float]:
        """The closest passages, each with its cosine."""
        found = self._collection.query(query_embeddings=[vector], n_results=count, include=["distances"])
        return {int(id_): 1 - distance for id_, distance in zip(found["ids"][0], found["distances"][0], strict=True)}
