"""The error that reading raises."""

from corpora.languages import WordedError


class IngestError(WordedError):
    """Input that cannot become a corpus. The message names the file, the cause and the fix."""
