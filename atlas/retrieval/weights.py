"""The fitted weights of every judgement that retrieval makes. `make weights` writes them."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

Column = NDArray[np.float64]
# One value for each candidate, or for each question, under each signal's name.
Features = dict[str, Column]
Signals = dict[str, float]

FILE_NAME = "weights.json"


class Linear(BaseModel, frozen=True):
    """A weighted sum of named features, on the scale of log odds."""

    bias: float = 0
    weights: dict[str, float]

    def __call__(self, features: Mapping[str, ArrayLike]) -> Column:
        return np.asarray(self.bias + sum(weight * np.asarray(features[name]) for name, weight in self.weights.items()))


class Ranker(BaseModel, frozen=True):
    """`shortlist` chooses what the reranker reads, and `reranked` has the reranker's column too."""

    shortlist: Linear
    reranked: Linear


class Weights(BaseModel, frozen=True):
    """Each of `follows`, `touches`, `firm` and `renders` says yes above zero.

    Cosines do not carry from one embedder to another, so `touches_without_cosines` judges any other's editions.
    """

    format: Literal[1] = 1
    follows: Linear
    plain: Ranker
    planned: Ranker
    touches: Linear
    touches_without_cosines: Linear
    firm: Linear
    sentences: Linear
    renders: Linear = Linear(weights={})


@cache
def fitted_weights() -> Weights:
    return Weights.model_validate_json((files(__package__) / FILE_NAME).read_bytes())


def probability(logits: ArrayLike) -> Column:
    return np.asarray(0.5 * (1 + np.tanh(np.asarray(logits) / 2)))
