"""One class for callers, with each kind of work in a module of its own."""

from atlas.api.asking import Asking
from atlas.api.studying import Studying
from atlas.api.upkeep import Upkeep


class Atlas(Asking, Studying, Upkeep):
    """One home, as one owner sees it: corpora, modes, transcript and notebooks. It holds no conversational state."""
