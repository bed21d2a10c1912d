"""Reads a question as a student types it: its frame, its spelling, its places, and its context."""

from atlas.retrieval.questions.parsing import Parses, parse_window
from atlas.retrieval.questions.query import Query

__all__ = ["Parses", "Query", "parse_window"]
