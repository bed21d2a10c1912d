"""The error that reading raises."""


class IngestError(Exception):
    """Input that cannot become a corpus. The message names the file, the cause and the fix."""
