"""Vectors already computed for a corpus, so that an edited or interrupted ingest reuses them."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from atlas.database import database_fault
from atlas.encoders import Embedder, Floats
from ingest import Progress

FILE_NAME = "vector-cache-v1.sqlite"
_SAVE_EVERY = 128
_SELECT = "SELECT vector FROM vectors WHERE key = ?"


class VectorCache:
    def __init__(self, database: sqlite3.Connection, embedder: Embedder) -> None:
        self._database = database
        self._embedder = embedder
        self._wanted: set[bytes] = set()
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
        self._known = {key for (key,) in database.execute("SELECT key FROM vectors")}

    def fill(self, texts: Iterable[str], stage: str, progress: Progress) -> None:
        """Embed the texts that the cache lacks, saving as it goes."""
        keyed = {_key(self._embedder, text): text for text in texts}
        self._wanted.update(keyed)
        missing = [(key, text) for key, text in keyed.items() if key not in self._known]
        for done in range(0, len(missing), _SAVE_EVERY):
            progress(stage, done, len(missing))
            batch = dict(missing[done : done + _SAVE_EVERY])
            vectors = self._embedder.embed_passages(list(batch.values()))
            with self._database:
                self._database.executemany(
                    "INSERT INTO vectors VALUES (?, ?)", zip(batch, map(bytes, vectors), strict=True)
                )
            self._known.update(batch)

    def get(self, texts: Sequence[str]) -> Floats:
        rows = (self._database.execute(_SELECT, (_key(self._embedder, text),)) for text in texts)
        return np.stack([np.frombuffer(row.fetchone()[0], dtype=np.float32) for row in rows])

    def drop_unwanted(self) -> None:
        with self._database:
            self._database.executemany(
                "DELETE FROM vectors WHERE key = ?", ((key,) for key in self._known - self._wanted)
            )


def _key(embedder: Embedder, text: str) -> bytes:
    return hashlib.sha256(f"{embedder.name}\n{text}".encode()).digest()


def cached_or_embedded(folder: Path, embedder: Embedder, texts: Sequence[str]) -> Floats:
    """For a reader of an edition, who may neither write to the cache nor count on it."""
    vectors: dict[str, Floats] = {}
    address = f"{(folder / FILE_NAME).absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        database.execute("BEGIN")  # One lock for all the rows.
        for text in set(texts):
            for (vector,) in database.execute(_SELECT, (_key(embedder, text),)):
                vectors[text] = np.frombuffer(vector, dtype=np.float32)
    if missing := list(set(texts).difference(vectors)):
        vectors.update(zip(missing, embedder.embed_passages(missing), strict=True))
    return np.stack([vectors[text] for text in texts])


@contextmanager
def vector_cache(folder: Path, embedder: Embedder) -> Iterator[VectorCache]:
    """After a finished ingest the cache holds that edition's vectors and no others."""
    path = folder / FILE_NAME
    if path.exists() and database_fault(path):
        path.unlink()  # It only saves time.
    with closing(sqlite3.connect(path)) as database:
        cache = VectorCache(database, embedder)
        yield cache
        cache.drop_unwanted()
