"""What an answer is made of."""

from typing import Literal

from pydantic import BaseModel, computed_field

from atlas.library import Quote
from atlas.messages import Localized
from modes import Operation

Rule = Literal["form", "operation", "no_citation", "unknown_citation", "corpora", "quotation", "cut", "contradicted"]


class Statement(BaseModel, frozen=True):
    """For a `quote`, `text` is the source's. `doubts` says why one is weakly supported."""

    operation: Operation
    text: str
    quotes: list[Quote]
    doubts: list[Localized] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def weak(self) -> bool:
        return bool(self.doubts)


class Withheld(BaseModel, frozen=True):
    """A line of the model's reply that broke a rule. It is shown only in the receipt."""

    line: str
    operation: str | None
    rule: Rule
    explanation: Localized

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str:
        return self.explanation.en


def quoting(quote: Quote) -> Statement:
    return Statement(operation="quote", text=quote.text, quotes=[quote])
