"""Remembers the models' outputs on disk: every fold of a fit, and every later fit, asks much the same again."""

import hashlib
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from atlas.encoders import RERANKER, Embedder, Encoders, Floats, Reranker
from atlas.encoders.loading import CACHE_FORMAT
from atlas.encoders.runtime import ModelInput, Runtime


class _Remembering:
    def __init__(self, runtime: Runtime, name: str, database: sqlite3.Connection) -> None:
        self.card, self.tokenizer_for = runtime.card, runtime.tokenizer_for
        self._runtime, self._name, self._database = runtime, name, database

    def run(self, inputs: Sequence[ModelInput]) -> list[Floats]:
        keys = [hashlib.sha256(repr((CACHE_FORMAT, self._name, one)).encode()).digest() for one in inputs]
        query = f"SELECT key, output FROM outputs WHERE key IN ({','.join('?' * len(keys))})"
        known = dict(self._database.execute(query, keys))
        if missing := {key: one for key, one in zip(keys, inputs, strict=True) if key not in known}:
            new = dict(zip(missing, map(bytes, self._runtime.run(list(missing.values()))), strict=True))
            self._database.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", new.items())
            known |= new
        return [np.frombuffer(known[key], dtype=np.float32) for key in keys]


@dataclass(frozen=True, kw_only=True)
class RememberingEncoders(Encoders):
    database: sqlite3.Connection

    @classmethod
    def at(cls, path: Path) -> "RememberingEncoders":
        database = sqlite3.connect(path, isolation_level=None, timeout=60)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, output BLOB)"
        )
        return cls(database=database)

    def embedder(self, name: str) -> Embedder:
        embedder = Embedder(name, self.device)
        embedder.runtime = _Remembering(embedder.runtime, name, self.database)
        return embedder

    def reranker(self) -> Reranker:
        reranker = Reranker(self.device)
        reranker.runtime = _Remembering(reranker.runtime, RERANKER, self.database)
        return reranker
