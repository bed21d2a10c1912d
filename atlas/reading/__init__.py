"""Reading a book in place: its contents, a page of it, and what resembles a passage."""

from atlas.reading.contents import ContentsEntry, contents
from atlas.reading.pagination import Leaf, Paragraph, leaf_with
from atlas.reading.similar import similar_passages

__all__ = ["ContentsEntry", "Leaf", "Paragraph", "contents", "leaf_with", "similar_passages"]
