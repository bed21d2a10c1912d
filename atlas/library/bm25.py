"""BM25, for the passages of an edition and for the notes of a notebook."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from atlas.encoders import Floats

K1 = 1.2


@dataclass(frozen=True, slots=True)
class Postings:
    """The texts that hold a word, and its saturated frequency in each: its BM25 score before the idf."""

    holders: NDArray[np.integer]
    frequencies: Floats


@dataclass(frozen=True, slots=True)
class KeywordMatch:
    """For each text: its BM25 score, and the share of the question's idf `mass` that it holds."""

    scores: Floats
    coverage: Floats
    mass: float


def idf(holders: int, texts: int) -> float:
    return math.log1p((texts - holders + 0.5) / (holders + 0.5))


def any_of(alternatives: Sequence[tuple[Postings, float]], texts: int) -> Postings:
    """Several words, each with a trust, as one. They share one idf, or the rarest would outrank the usual one."""
    frequencies = np.zeros(texts, dtype=np.float32)
    for word, trust in alternatives:
        frequencies[word.holders] = np.maximum(frequencies[word.holders], trust * word.frequencies)
    holders = np.flatnonzero(frequencies)
    return Postings(holders, frequencies[holders])


def match(words: Sequence[Postings], texts: int, *, as_if: int = 0) -> KeywordMatch:
    """With fewer texts than `as_if`, a word is as rare as it would be among that many."""
    scores, covered = np.zeros((2, texts), dtype=np.float32)
    mass = 0.0
    for word in words:
        rarity = idf(len(word.holders), max(texts, as_if))
        scores[word.holders] += rarity * word.frequencies
        covered[word.holders] += rarity
        mass += rarity
    return KeywordMatch(scores, covered / (mass or 1), mass)
