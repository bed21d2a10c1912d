"""One question under several modes: what each did with it."""

from collections import Counter

from pydantic import BaseModel, computed_field

from atlas.library import Quote
from atlas.turn import Turn


class Behaviour(BaseModel, frozen=True):
    """Operations are counted by name. `cited` lists sentences as numbered in a request: `3.2`."""

    mode: str
    used: dict[str, int]
    withheld: dict[str, int]
    cited: list[str]


class Comparison(BaseModel, frozen=True):
    id: str
    turns: list[Turn]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def same_fragments(self) -> bool:
        return all(turn.fragments == self.turns[0].fragments for turn in self.turns)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def behaviours(self) -> list[Behaviour]:
        return [
            Behaviour(
                mode=turn.mode,
                used=Counter(statement.operation for statement in turn.statements),
                withheld=Counter(line.operation or "?" for line in turn.withheld),
                cited=list(cited_sentences(turn)),
            )
            for turn in self.turns
        ]


def cited_sentences(turn: Turn) -> dict[str, Quote]:
    quotes = [quote for statement in turn.statements for quote in statement.quotes]
    return {
        f"{number}.{index}": fragment.quote(sentence.start, sentence.end)
        for number, fragment in enumerate(turn.fragments, 1)
        for index, sentence in enumerate(fragment.sentences, 1)
        if any(
            fragment.overlaps(quote) and quote.start < sentence.end and sentence.start < quote.end for quote in quotes
        )
    }
