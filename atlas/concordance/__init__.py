"""Counting words over the whole text. Every total is exact."""

from atlas.concordance.association import Collocate, Keyword, collocates, keywords
from atlas.concordance.lines import Concordance, ConcordanceLine, Order, Stretch, Tally, concordance
from atlas.concordance.occurrences import find_occurrences
from atlas.concordance.related import RelatedWord, related_words

__all__ = [
    "Collocate",
    "Concordance",
    "ConcordanceLine",
    "Keyword",
    "Order",
    "RelatedWord",
    "Stretch",
    "Tally",
    "collocates",
    "concordance",
    "find_occurrences",
    "keywords",
    "related_words",
]
