"""Whether two notes say the same. Their words decide, since a changed date or a `no` barely moves a vector."""

import re
from collections import Counter

from atlas.notebook.words import LISTS
from ingest.language import fold_accents

_ARTICLES = frozenset(LISTS["sameness"]["articles"].split())
_NEGATIONS = frozenset(fold_accents(LISTS["sameness"]["negations"]).split())
# A number with its sign and separators, a word, or a symbol such as € or +. Punctuation is none of them,
# except the comma that keeps "No, quiero" from being "No quiero".
_TOKEN = re.compile(r"""(?:(?<!\w)-)?\d+(?:[.,:/–-]\d+)*|\bno,|[^\W\d_]+|[^\w\s.,;:!?¡¿'"‘’“”«»()…·–—-]""")
_SHORTEST_PHRASE = 2


def fingerprint(text: str) -> str:
    """Equal for sentences that differ only in letter case, accents, punctuation and definite articles."""
    tokens = _TOKEN.findall(fold_accents(text))
    return " ".join([token for token in tokens if token not in _ARTICLES] or tokens)


def is_duplicate(first: str, second: str) -> bool:
    """An article may be left out, but not changed: el capital is not la capital."""
    one, other = (Counter(_TOKEN.findall(fold_accents(text))) for text in (first, second))
    return fingerprint(first) == fingerprint(second) and (one <= other or other <= one)


def is_reordered(first: str, second: str) -> bool:
    """True when the phrase that opens one closes the other. Swapping two names is not that."""
    one, other = fingerprint(first).split(), fingerprint(second).split()
    cuts = range(_SHORTEST_PHRASE, len(one) - _SHORTEST_PHRASE + 1)
    return any(one[cut:] + one[:cut] == other for cut in cuts)


def could_be_paraphrases(first: str, second: str) -> bool:
    """False when their numbers, symbols or negations differ."""

    def decisive(text: str) -> list[str]:
        return sorted(token for token in fingerprint(text).split() if token in _NEGATIONS or not token.isalpha())

    return decisive(first) == decisive(second)
