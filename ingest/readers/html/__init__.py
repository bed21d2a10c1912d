"""HTML, which EPUB and DOCX files are read through as well."""

from ingest.readers.html.reader import read_html

__all__ = ["read_html"]
