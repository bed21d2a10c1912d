"""The keyword index of a notebook, kept in memory.

bm25s would score every word of every text again at each new note, which takes half a second at 10,000 notes.
Here only the question's words are scored, when they are asked.
"""

from collections.abc import Sequence

import numpy as np

from atlas.library.bm25 import K1, KeywordMatch, Postings, any_of, match

# Single sentences differ little in length, so length counts for less than is usual.
_B = 0.4
# In a smaller store every word would look common.
_SMALLEST_STORE = 30


class KeywordIndex:
    def __init__(self, stored_keys: Sequence[str]) -> None:
        texts = [keys.split() for keys in stored_keys]
        lengths = np.array([len(keys) for keys in texts])
        self._numbers: dict[str, int] = {}
        self._keys = np.array([self._numbers.setdefault(key, len(self._numbers)) for keys in texts for key in keys])
        self._holders = np.repeat(np.arange(len(texts)), lengths)
        self._saturation = K1 * (1 - _B + _B * lengths / (lengths.mean() or 1))

    def has_any(self, keys: Sequence[str]) -> bool:
        return any(key in self._numbers for key in keys)

    def match(self, asked: Sequence[Sequence[str]]) -> KeywordMatch:
        """A word is any of its keys."""
        size = len(self._saturation)
        words = [any_of([(self._postings(key), 1) for key in keys if key in self._numbers], size) for keys in asked]
        return match(words, size, as_if=_SMALLEST_STORE)

    def _postings(self, key: str) -> Postings:
        holders, uses = np.unique(self._holders[self._keys == self._numbers[key]], return_counts=True)
        return Postings(holders, uses / (uses + self._saturation[holders]))
