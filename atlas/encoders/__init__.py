"""The embedder, the reranker and the entailment checker: sentence-transformers models, converted once to int8."""

from atlas.encoders.defaults import CHECKER, DEFAULT_EMBEDDER, RERANKER
from atlas.encoders.models import Checker, Embedder, Encoders, Inference, Judgement, Reranker
from atlas.encoders.runtime import COSINE_SCALE, Floats, Pair, cosines

__all__ = [
    "CHECKER",
    "COSINE_SCALE",
    "DEFAULT_EMBEDDER",
    "RERANKER",
    "Checker",
    "Embedder",
    "Encoders",
    "Floats",
    "Inference",
    "Judgement",
    "Pair",
    "Reranker",
    "cosines",
]
