"""What the two ways of running a model have in common."""

from collections.abc import Iterable, Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from tokenizers import Encoding, Tokenizer

Kind = Literal["embedder", "reranker", "checker"]
Floats = NDArray[np.float32]
Pair = tuple[str, str]
ModelInput = str | Pair

# Cosines differ in their second decimal. This brings them to the scale of log odds.
COSINE_SCALE = 20


def cosines(vectors: Floats, vector: Floats) -> Floats:
    """Of unit vectors. A matrix product would start BLAS threads, which go on spinning and slow the reranker."""
    return np.asarray(np.einsum("ij,j->i", vectors, vector))


class ModelCard(BaseModel, frozen=True):
    """What must be known about a model to feed it."""

    max_tokens: int
    query_prompt: str = ""
    passage_prompt: str = ""

    def tokens_of(self, encoding: Encoding) -> NDArray[np.int64]:
        """A row of ids and a row of type ids, cut to fit. The closing token stays, since the model expects it."""
        tokens = np.array([encoding.ids, encoding.type_ids], dtype=np.int64)
        return np.delete(tokens, np.s_[self.max_tokens - 1 : -1], axis=1)


class Runtime(Protocol):
    """Runs texts through an embedder, or pairs of texts through a cross-encoder."""

    card: ModelCard

    def tokenizer_for(self, texts: Iterable[str]) -> Tokenizer: ...

    def run(self, inputs: Sequence[ModelInput]) -> list[Floats]:
        """For each input: a vector, a logit for each label, or the reranker's logit and then its attention."""
        ...
