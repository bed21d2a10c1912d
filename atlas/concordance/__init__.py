"""Counting words over the whole text. Nothing here ranks, and nothing uses a model."""

from atlas.concordance.association import Collocate, Keyword, collocates, keywords
from atlas.concordance.lines import Concordance, ConcordanceLine, Order, Stretch, Tally, concordance
from atlas.concordance.occurrences import find_occurrences

__all__ = [
    "Collocate",
    "Concordance",
    "ConcordanceLine",
    "Keyword",
    "Order",
    "Stretch",
    "Tally",
    "collocates",
    "concordance",
    "find_occurrences",
    "keywords",
]
