"""The Notebook page, and the dream that the app runs while nobody uses it."""

from atlas.web.notebook.idle import dream_when_idle
from atlas.web.notebook.page import notebook_page

__all__ = ["dream_when_idle", "notebook_page"]
