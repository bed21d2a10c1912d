"""Linked translations: which paragraphs of one corpus render which of another."""

from atlas.parallel.alignment import Alignment, Link
from atlas.parallel.links import Links

__all__ = ["Alignment", "Link", "Links"]
