"""Atlas: a source-grounded explorer of fixed corpora."""

from atlas.answering import Statement, Withheld
from atlas.api import Atlas
from atlas.comparison import Comparison
from atlas.errors import AtlasError
from atlas.library import CorpusInfo, Quote
from atlas.retrieval import Fragment
from atlas.turn import Receipt, Turn

__all__ = [
    "Atlas",
    "AtlasError",
    "Comparison",
    "CorpusInfo",
    "Fragment",
    "Quote",
    "Receipt",
    "Statement",
    "Turn",
    "Withheld",
]
