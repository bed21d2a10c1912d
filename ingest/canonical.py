"""The one spelling of a text that offsets refer to, however the file was saved."""

import re
import unicodedata

SOFT_HYPHEN = "\u00ad"

# Controls could drive a terminal; the rest are invisible and would split words in a search.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u00ad\u200b\u2060\ufeff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Ordering a letter's accents takes quadratic time, so an absurd pile of them is ordered in parts.
_MANY_MARKS = re.compile(r"([^\w\x00-\x7f]{200})")
_SHORT = 200
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def canonical(line: str) -> str:
    """NFC, with ligatures spelled out, no invisible characters and single plain spaces."""
    # Most lines need only this, and a book has tens of thousands.
    if line.isprintable() and (line.isascii() or len(line) < _SHORT) and unicodedata.is_normalized("NFKC", line):
        return " ".join(line.split())
    line = _LONE_SURROGATE.sub("\ufffd", _INVISIBLE.sub("", line))
    line = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), line)
    return " ".join("".join(unicodedata.normalize("NFC", part) for part in _MANY_MARKS.split(line)).split())
