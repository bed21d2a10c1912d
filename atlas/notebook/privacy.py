"""What nothing distilled automatically may hold. A note that somebody writes is kept as written."""

import re

from atlas.notebook.words import has_cue
from ingest import canonical

MASK = "######"

# Telephone and account numbers are usually written in groups.
_LONG_NUMBER = re.compile(r"\d(?:[ .-]?\d){5,}")
_YEAR = r"(?:1\d|20)\d\d"
_DATE = re.compile(rf"{_YEAR}-[01]\d-[0-3]\d|[0-3]?\d[.-][01]?\d[.-]{_YEAR}|{_YEAR}-{_YEAR}")


def screened(text: str) -> str | None:
    """The text with its long numbers masked, or None if it has health details."""
    text = canonical(text)
    if has_cue("health", text):
        return None
    return _LONG_NUMBER.sub(lambda number: number[0] if _DATE.fullmatch(number[0]) else MASK, text)
