"""The embedder and the reranker: sentence-transformers models, converted once to int8."""

from atlas.encoders.models import DEFAULT_EMBEDDER, RERANKER, Embedder, Encoders, Reranker
from atlas.encoders.runtime import Floats

__all__ = ["DEFAULT_EMBEDDER", "RERANKER", "Embedder", "Encoders", "Floats", "Reranker"]
