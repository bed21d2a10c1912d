"""The memory that a researcher chooses to have: explicit, inspectable, and off until enabled."""

from atlas.notebook.dream import DreamReport
from atlas.notebook.notebook import Notebook
from atlas.notebook.notebooks import Notebooks
from atlas.notebook.records import Episode, Fact, Index, Note, Pattern, Recall, Remembered, Status

__all__ = [
    "DreamReport",
    "Episode",
    "Fact",
    "Index",
    "Note",
    "Notebook",
    "Notebooks",
    "Pattern",
    "Recall",
    "Remembered",
    "Status",
]
