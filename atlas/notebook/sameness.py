"""Whether two notes say the same. Their words decide, since a changed date or a `no` barely moves a vector."""

import re
from collections import Counter

from atlas.notebook.words import LISTS
from ingest.language import fold_accents

_ARTICLES = frozenset(LISTS["sameness"]["articles"].split())
_NEGATIONS = frozenset(fold_accents(LISTS["sameness"]["negations"]).split())
_CIRCUMSTANCES = frozenset(fold_accents(LISTS["sameness"]["circumstances"]).split())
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


def is_fronted(first: str, second: str) -> bool:
    """True when one opens with the time or place that the other ends with: "On Mondays, Ana teaches".

    Any other change of order may change the meaning: "Ana reads, Luis writes" is not "Luis reads, Ana writes".
    """

    def opens_with_the_end(one: str, other: str) -> bool:
        phrase, _, rest = (fingerprint(part).split() for part in one.partition(", "))
        is_circumstance = len(phrase) >= _SHORTEST_PHRASE and phrase[0] in _CIRCUMSTANCES
        return is_circumstance and bool(rest) and "," not in other and [*rest, *phrase] == fingerprint(other).split()

    return opens_with_the_end(first, second) or opens_with_the_end(second, first)


def could_be_paraphrases(first: str, second: str) -> bool:
    """False when their numbers, symbols or negations differ, or the words that they share come in another order.

    False too when only accents, articles or punctuation tell them apart: their owner saved both on purpose.
    """
    one, other = fingerprint(first).split(), fingerprint(second).split()

    def decisive(tokens: list[str]) -> list[str]:
        shared = set(one) & set(other)
        return [token for token in tokens if token in shared or token in _NEGATIONS or not token.isalpha()]

    return one != other and (decisive(one) == decisive(other) or is_fronted(first, second))
