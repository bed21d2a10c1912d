"""Warns of a statement that its own citations seem not to bear out. It proves nothing either way."""

import re

from text_to_num import alpha2digit

from atlas.answering.statements import Statement
from atlas.encoders import Encoders
from atlas.messages import Localized, say
from ingest.language import language_of

# On the reranker's scale, where a faithful paraphrase is nearly always above zero.
UNRELATED_BELOW = -3.0

_NUMBER_LANGUAGES = {"en": 0.0, "es": 0.0}
_NUMBER = re.compile(r"\d+(?:[., ]\d{3}(?!\d))*(?:[.,]\d+)?")
_THOUSANDS = re.compile(r"[., ](?=\d{3}(?!\d))")


def with_doubts(statement: Statement, encoders: Encoders) -> Statement:
    if statement.operation == "quote":
        return statement
    cited = " ".join(quote.text for quote in statement.quotes)
    doubts: list[Localized] = []
    if relatedness(statement.text, [quote.text for quote in statement.quotes], encoders) < UNRELATED_BELOW:
        doubts.append(say("doubt.unrelated"))
    # A statement may name the place that it cites, and "one" is mostly an article or a pronoun.
    unreferenced = statement.text
    for quote in statement.quotes:
        unreferenced = unreferenced.replace(quote.ref, "")
    if missing := sorted(_numbers(unreferenced, spelled_from=1.5) - _numbers(cited, spelled_from=0)):
        doubts.append(say("doubt.numbers", numbers=", ".join(missing)))
    return statement.model_copy(update={"doubts": doubts})


def relatedness(text: str, cited: list[str], encoders: Encoders) -> float:
    """The best of the citations taken together and each alone."""
    return float(encoders.reranker().score(text, list(dict.fromkeys([" ".join(cited), *cited]))).max())


def _numbers(text: str, spelled_from: float) -> set[str]:
    """`siete`, `seven` and `7` are one number; so are `1.000` and `1,000`."""
    digits = alpha2digit(text, language_of(text, _NUMBER_LANGUAGES), spelled_from)
    return {_THOUSANDS.sub("", number).replace(",", ".") for number in _NUMBER.findall(digits)}
