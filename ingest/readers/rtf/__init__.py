"""Rich Text Format. The libraries for it drop footnotes and headings, so Atlas follows its control words itself."""

from ingest.readers.rtf.reader import read_rtf

__all__ = ["read_rtf"]
