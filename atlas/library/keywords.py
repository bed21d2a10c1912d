"""An edition's BM25 index."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from atlas.encoders import Floats
from atlas.library.search_keys import search_keys, words


def write_keywords(folder: Path, texts: Iterable[str], language: str) -> None:
    import bm25s

    vocabulary: dict[str, int] = {}

    @cache
    def numbers(word: str) -> list[int]:
        return [vocabulary.setdefault(key, len(vocabulary)) for key in search_keys(word, language)]

    # The library cannot index a passage with no keys, such as a row of dashes.
    passages = [list(chain.from_iterable(map(numbers, words(text) or [""]))) for text in texts]
    index = bm25s.BM25(k1=1.2)
    index.index((passages, vocabulary), show_progress=False)
    index.save(folder, show_progress=False)


@dataclass(frozen=True, slots=True)
class Postings:
    """The passages that hold a word, and its BM25 score in each."""

    passages: NDArray[np.integer]
    scores: Floats


class Keywords:
    def __init__(self, folder: Path, language: str) -> None:
        import bm25s  # It loads scipy, which a command that does not search should not wait for.

        self._index = bm25s.BM25.load(folder, show_progress=False)
        self._language = language
        self.passages: int = self._index.scores["num_docs"]

    def postings(self, word: str) -> Postings:
        """Read from the library's sparse matrix, so that the cost follows the word's uses and not the corpus's size."""
        matrix, columns = self._index.scores, self._index.vocab_dict
        column = next((columns[key] for key in search_keys(word, self._language) if key in columns), None)
        entries = slice(0) if column is None else slice(*matrix["indptr"][column : column + 2])
        return Postings(matrix["indices"][entries], matrix["data"][entries])

    def with_all_of(self, text: str) -> NDArray[np.bool_]:
        """For each passage, whether it holds every word of the text, the commonest included."""
        wanted = set(words(text))
        held = np.zeros(self.passages, dtype=np.uint16)
        for word in wanted:
            held[self.postings(word).passages] += 1
        return np.asarray(held == len(wanted))
