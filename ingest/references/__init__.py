"""The references that a book prints itself, at the start of its paragraphs or verses."""

from ingest.references.detection import with_references

__all__ = ["with_references"]
