"""What the two ways of running a model have in common."""

from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from tokenizers import Tokenizer

Kind = Literal["embedder", "reranker", "checker"]
Floats = NDArray[np.float32]
ModelInput = str | tuple[str, str]


def cosines(vectors: Floats, vector: Floats) -> Floats:
    """Of unit vectors. A matrix product would start BLAS threads, which go on spinning and slow the reranker."""
    return np.asarray(np.einsum("ij,j->i", vectors, vector))


class ModelCard(BaseModel, frozen=True):
    """What must be known about a model to feed it."""

    max_tokens: int
    query_prompt: str = ""
    passage_prompt: str = ""


class Runtime(Protocol):
    """Runs texts through an embedder, or pairs of texts through a cross-encoder."""

    card: ModelCard
    tokenizer: Tokenizer

    def run(self, inputs: Sequence[ModelInput]) -> Floats:
        """One row for each input: a vector, or a logit for each label."""
        ...
