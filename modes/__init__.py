"""Modes: what an answer may do, written as one TOML file each."""

from modes.loading import ModeError, load_mode, mode_names
from modes.schema import TWO_CORPUS_OPERATIONS, Lookup, Method, Mode, Operation, Retrieval

__all__ = [
    "TWO_CORPUS_OPERATIONS",
    "Lookup",
    "Method",
    "Mode",
    "ModeError",
    "Operation",
    "Retrieval",
    "load_mode",
    "mode_names",
]
