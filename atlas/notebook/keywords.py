"""BM25 over short texts.

bm25s would score every word of every text again at each new note, which takes half a second at 10,000 notes.
Here only the question's words are scored, when they are asked.
"""

import math
from collections.abc import Sequence

import numpy as np

from atlas.encoders import Floats

# Single sentences differ little in length, so length counts for less than is usual.
_K1, _B = 1.2, 0.4
# In a smaller store every word would look common.
_SMALLEST_STORE = 30


class Keywords:
    def __init__(self, stored_keys: Sequence[str]) -> None:
        texts = [keys.split() for keys in stored_keys]
        lengths = np.array([len(keys) for keys in texts])
        self._numbers: dict[str, int] = {}
        self._keys = np.array([self._numbers.setdefault(key, len(self._numbers)) for keys in texts for key in keys])
        self._holders = np.repeat(np.arange(len(texts)), lengths)
        self._saturation = _K1 * (1 - _B + _B * lengths / (lengths.mean() or 1))

    def has_any(self, keys: Sequence[str]) -> bool:
        return any(key in self._numbers for key in keys)

    def match(self, asked: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
        """Each text's score, and the share of the question's idf mass that it holds. A word is any of its keys."""
        size = len(self._saturation)
        scores, covered = np.zeros((2, size), dtype=np.float32)
        mass = 0.0
        for alternatives in asked:
            uses = np.zeros(size)
            for number in (self._numbers[key] for key in alternatives if key in self._numbers):
                uses = np.maximum(uses, np.bincount(self._holders[self._keys == number], minlength=size))
            holders = np.count_nonzero(uses)
            idf = math.log1p((max(size, _SMALLEST_STORE) - holders + 0.5) / (holders + 0.5))
            scores += idf * uses / (uses + self._saturation)
            covered += idf * (uses > 0)
            mass += idf
        return scores, covered / (mass or 1)
