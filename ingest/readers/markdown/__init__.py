"""Markdown, read as its reader would see it: the words without the markup."""

from ingest.readers.markdown.reader import parse_markdown, read_markdown

__all__ = ["parse_markdown", "read_markdown"]
