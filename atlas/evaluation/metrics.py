"""Ranking metrics as trec_eval defines them, and their confidence intervals."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel

_Z = 1.96
_RESAMPLES = 2000


class Estimate(BaseModel, frozen=True):
    """A mean over `questions` questions, with its 95% interval."""

    value: float
    low: float
    high: float
    questions: int


def ndcg(ranked: Sequence[str], grades: Mapping[str, int], depth: int) -> float:
    def discounted(gains: Sequence[int]) -> float:
        return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains[:depth], 1))

    return discounted([grades.get(found, 0) for found in ranked]) / discounted(sorted(grades.values(), reverse=True))


def recall(ranked: Sequence[str], grades: Mapping[str, int], depth: int) -> float:
    return len(grades.keys() & ranked[:depth]) / len(grades)


def reciprocal_rank(ranked: Sequence[str], grades: Mapping[str, int], depth: int) -> float:
    return next((1 / rank for rank, found in enumerate(ranked[:depth], 1) if found in grades), 0.0)


def estimate(values: Sequence[float]) -> Estimate:
    """Wilson's interval for a rate, which stays honest near 0 and 1; a seeded bootstrap for the rest."""
    count, mean = len(values), float(np.mean(values))
    if set(values) <= {0, 1}:
        centre = (mean + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
        spread = _Z * math.sqrt(mean * (1 - mean) / count + _Z**2 / (4 * count**2)) / (1 + _Z**2 / count)
        low, high = centre - spread, centre + spread
    else:
        generator, sample = np.random.default_rng(0), np.array(values)
        low, high = np.percentile([generator.choice(sample, count).mean() for _ in range(_RESAMPLES)], [2.5, 97.5])
    return Estimate(value=round(mean, 4), low=round(max(0, low), 4), high=round(min(1, high), 4), questions=count)
