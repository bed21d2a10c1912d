"""An edition's BM25 index."""

from collections.abc import Iterable
from pathlib import Path

import bm25s
import numpy as np
from numpy.typing import NDArray

from atlas.library.search_keys import search_keys, words


def write_keywords(folder: Path, texts: Iterable[str], language: str) -> None:
    vocabulary: dict[str, int] = {}
    passages = [
        # The library cannot index a passage with no keys, such as a row of dashes.
        [vocabulary.setdefault(key, len(vocabulary)) for key in _keys(text, language) or [""]]
        for text in texts
    ]
    index = bm25s.BM25(k1=1.2)
    index.index((passages, vocabulary), show_progress=False)
    index.save(folder, show_progress=False)


def _keys(text: str, language: str) -> list[str]:
    return [key for word in words(text) for key in search_keys(word, language)]


class Keywords:
    def __init__(self, folder: Path, language: str) -> None:
        self._index = bm25s.BM25.load(folder, show_progress=False)
        self._language = language
        self.passages: int = self._index.scores["num_docs"]

    def scores(self, word: str) -> NDArray[np.float32]:
        """The word's BM25 score in every passage; zero where it does not occur."""
        known = [key for key in search_keys(word, self._language) if key in self._index.vocab_dict]
        return np.asarray(self._index.get_scores(known[:1]) if known else np.zeros(self.passages), dtype=np.float32)
