"""A plan: other ways to word the search. It only chooses passages, and is never shown as the book's words."""

import re
from typing import Literal, Self

from pydantic import BaseModel

from ingest import canonical

_LINE = re.compile(r"\W{0,4}(?:\d\. )?(question|search)(?: ?\d)?(?:@([\w.-]+))?\**:\**(.*)", re.IGNORECASE)
_MOST = {"question": 1, "search": 3}
_LONGEST_LINE = 300


class PlanLine(BaseModel, frozen=True):
    """With a `corpus`, it is aimed at that one alone."""

    kind: Literal["question", "search"]
    text: str
    corpus: str | None = None


class Plan(BaseModel, frozen=True):
    lines: list[PlanLine] = []

    @classmethod
    def parse(cls, lines: list[str]) -> Self:
        """Whatever is not a line of a plan is passed over."""
        matches = filter(None, map(_LINE.fullmatch, map(canonical, lines)))
        found = [PlanLine(kind=m[1].lower(), corpus=m[2], text=m[3].strip(' "“”')) for m in matches]
        return cls(lines=[line for line in found if re.search(r"\w", line.text) and len(line.text) <= _LONGEST_LINE])

    def texts_for(self, corpus: str) -> list[str]:
        """The question and then the searches. Lines aimed at the corpus go before those for any."""
        lines = [line for aim in (corpus, None) for line in self.lines if line.corpus == aim]
        texts = ([line.text for line in lines if line.kind == kind][:most] for kind, most in _MOST.items())
        return list(dict.fromkeys(text for kind in texts for text in kind))
