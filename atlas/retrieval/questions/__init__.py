"""Reads a question as a student types it: its frame, its spelling, its places, and what it leans on."""

from atlas.retrieval.questions.query import Query
from atlas.retrieval.questions.reading import Readings, read_window

__all__ = ["Query", "Readings", "read_window"]
