"""Takes what a statement claims out of the words that attribute it to a book."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

_PATTERNS = tomllib.loads((files(__package__) / "attribution.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, slots=True)
class Claim:
    """`is_denied` when the book is said to hold the opposite, as in "The text denies that"."""

    text: str
    is_denied: bool = False


def claim_of(statement: str, names: Sequence[str] = ()) -> Claim:
    """`names` are what the books are called."""
    named = (rf"(?:the |el |la )?{re.escape(name)}" for name in sorted(names, key=len, reverse=True))
    source = rf"\b(?:{'|'.join([*named, _PATTERNS['source']])})\b"
    aside, opening = ("|".join(_PATTERNS[kind]).replace("{source}", source) for kind in ("asides", "openings"))
    text = re.sub(rf"(?:^|, ?| )(?:{aside})[,:]?", "", statement, flags=re.IGNORECASE).strip()
    found = re.match(opening, text, re.IGNORECASE)
    text = (text[found.end() :] if found else text) or statement
    return Claim(text[0].upper() + text[1:], bool(found and re.search(_PATTERNS["denials"], found[0], re.IGNORECASE)))


def sides_of(difference: str) -> list[str]:
    return [side for side in re.split(_PATTERNS["contrasts"], difference) if side.strip()]
