"""What nothing distilled automatically may hold. A note that somebody writes is kept as written."""

import re

from atlas.notebook.words import has_cue
from ingest import canonical

MASK = "######"

_LONG = 6
# Telephone and account numbers are usually written in groups.
_NUMBER = re.compile(r"(?:\d{1,3}:)?\d+(?:[ ./-]\d{2,})*")
_YEAR = r"(?:1\d|20)\d\d"
_DATE = rf"{_YEAR}-[01]\d-[0-3]\d|[0-3]?\d[./-][01]\d[./-]{_YEAR}|{_YEAR}-{_YEAR}"
# As in 196:10.12-14, T-12.10.11 and lessons 121-134.
_REFERENCE = r"\d+:\d{1,3}(?:[.-]\d{1,3}){0,2}|[0-3]\d\.\d\d\.\d\d|[1-3]\d\d-[1-3]\d\d"
_DATE_OR_REFERENCE = re.compile(f"{_DATE}|{_REFERENCE}")


def screened(text: str) -> str | None:
    """The text with its long numbers masked, or None if it has health details."""
    text = canonical(text)
    return None if has_cue("health", text) else _NUMBER.sub(_masked, text)


def _masked(number: re.Match[str]) -> str:
    is_long = sum(map(str.isdigit, number[0])) >= _LONG
    return MASK if is_long and not _DATE_OR_REFERENCE.fullmatch(number[0]) else number[0]
