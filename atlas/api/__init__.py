"""The `Atlas` class: the only place where corpora, retrieval, answering, the transcript and the notebook meet."""

from atlas.api.atlas import Atlas

__all__ = ["Atlas"]
