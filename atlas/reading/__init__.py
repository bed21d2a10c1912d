"""Reading a book in place: its contents, a page of it, and what resembles a passage."""

from atlas.reading.contents import ContentsEntry, contents
from atlas.reading.outline import Division, outline
from atlas.reading.pagination import Page, Paragraph, page_with
from atlas.reading.similar import similar_passages

Leaf = Page  # The name under which it was released.

__all__ = [
    "ContentsEntry",
    "Division",
    "Leaf",
    "Page",
    "Paragraph",
    "contents",
    "outline",
    "page_with",
    "similar_passages",
]
