"""Word's DOCX, converted to HTML by mammoth."""

from ingest.readers.docx.reader import read_docx

__all__ = ["read_docx"]
