"""Vectors already computed for a corpus, so that an edited or interrupted ingest reuses them."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from atlas.database import SQLITE_ERRORS, connect, database_fault
from atlas.encoders import Embedder, Floats
from ingest import Progress

FILE_NAME = "vector-cache-v1.sqlite"
_SAVE_EVERY = 128
_SELECT = "SELECT vector FROM vectors WHERE key = ?"
_LENGTH_TOLERANCE = 1e-5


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
    with suppress(*SQLITE_ERRORS), connect(folder / FILE_NAME, "mode=ro") as database:
        database.execute("BEGIN")  # One lock for all the rows.
        for text in set(texts):
            for (vector,) in database.execute(_SELECT, (_key(embedder, text),)):
                if is_unit_vector(vector):
                    vectors[text] = np.frombuffer(vector, dtype=np.float32)
    if missing := list(set(texts).difference(vectors)):
        vectors.update(zip(missing, embedder.embed_passages(missing), strict=True))
    return np.stack([vectors[text] for text in texts])


@contextmanager
def vector_cache(folder: Path, embedder: Embedder) -> Iterator[VectorCache]:
    """After a finished ingest the cache holds that edition's vectors and no others."""
    path = folder / FILE_NAME
    mend_cache(path)
    with closing(sqlite3.connect(path)) as database:
        cache = VectorCache(database, embedder)
        yield cache
        cache.drop_unwanted()


def cache_fault(path: Path) -> str | None:
    """Its damage, if any. It only saves time, so an absent one has none."""

    def changed(database: sqlite3.Connection) -> str | None:
        keys = _damaged_keys(database)
        return f"{len(keys)} of its vectors changed" if keys else None

    return database_fault(path, changed) if path.exists() else None


def mend_cache(path: Path) -> bool:
    """Drop its damaged vectors, or the whole file if they cannot be told from the rest. False if it was sound."""
    if not cache_fault(path):
        return False
    with suppress(*SQLITE_ERRORS), connect(path) as database, database:
        database.executemany("DELETE FROM vectors WHERE key = ?", _damaged_keys(database))
    if cache_fault(path):
        path.unlink()
    return True


def _damaged_keys(database: sqlite3.Connection) -> list[tuple[bytes]]:
    return [(key,) for key, vector in database.execute("SELECT key, vector FROM vectors") if not is_unit_vector(vector)]


def is_unit_vector(stored: object) -> bool:
    """An embedder gives no others, so the length serves as a checksum of whatever would alter a ranking."""
    if not isinstance(stored, bytes) or len(stored) % np.dtype(np.float32).itemsize:
        return False
    vector = np.frombuffer(stored, dtype=np.float32)
    with np.errstate(all="ignore"):
        return bool(abs(vector @ vector - 1) < _LENGTH_TOLERANCE)
