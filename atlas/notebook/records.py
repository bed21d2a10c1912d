"""What a notebook holds and returns. JSON keys are these attributes."""

import json
from collections.abc import Container
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, computed_field

from atlas.messages import Localized, say
from atlas.notebook.vocabulary import VOCABULARY

DORMANT_BELOW = 0.40

Kind = Literal["fact", "instruction"]
State = Literal["active", "archived", "replaced"]
Origin = Literal["user", "assistant", "pattern", "example"]
Change = Literal["made_instruction", "restored"]
Outcome = Literal["answered", "partly_answered", "unanswered"]
Sentiment = Literal["positive", "neutral", "negative"]
PatternKind = Literal["recurring", "gap", "complaint"]

_FROM_JSON = BeforeValidator(lambda stored: json.loads(stored) if isinstance(stored, str) else stored)


def _one_of(known: Container[str]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in known:
            raise ValueError(f"{name} is not in the vocabulary")
        return name

    return AfterValidator(check)


class WithNotices(BaseModel):
    localized_notices: list[Localized] = Field(default=[], exclude=True)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def notices(self) -> list[str]:
        return [notice.en for notice in self.localized_notices]


class Note(BaseModel, frozen=True):
    """`retired` is when it was archived or replaced. `stale` says that the summary is of an earlier wording."""

    id: str
    text: str
    kind: Kind
    state: State
    origin: Origin
    created: datetime
    used: datetime
    retired: datetime | None
    successor: str | None
    summary: str | None
    keywords: Annotated[list[str], _FROM_JSON]
    stale: bool


class ScoredNote(Note, frozen=True):
    score: float


class Remembered(BaseModel, frozen=True):
    """With `duplicate`, nothing new was saved and `id` is the note that already said it.

    `change` then says what became of that note, if anything, and `text` is its wording.
    """

    id: str
    duplicate: bool
    similar: list[ScoredNote]
    change: Change | None = None
    text: str = ""


class EpisodeQuestion(BaseModel, frozen=True):
    """`silent` names the corpora that had no answer to it."""

    text: str
    corpora: list[str]
    silent: list[str]


class Episode(BaseModel, frozen=True):
    """`model` wrote the summary; where there is none, the summary is an extract and says so."""

    id: str
    conversation: str
    started: datetime
    ended: datetime
    summary: str
    outcome: Outcome
    sentiment: Sentiment
    intents: Annotated[list[Annotated[str, _one_of(VOCABULARY.intents)]], _FROM_JSON]
    questions: Annotated[list[EpisodeQuestion], _FROM_JSON]
    model: str | None

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(corpus for question in self.questions for corpus in question.corpora))

    @property
    def intent_labels(self) -> list[Localized]:
        return [VOCABULARY.intents[name].label for name in self.intents]


class Fact(BaseModel, frozen=True):
    """What dream inferred. Nobody stated it in these words."""

    id: str
    type: str
    key: Annotated[str, _one_of(VOCABULARY.facts)]
    value: str
    confidence: float
    mentions: int
    mentioned: datetime
    inferred: Literal[True] = True

    @computed_field  # type: ignore[prop-decorator]
    @property
    def dormant(self) -> bool:
        return self.confidence < DORMANT_BELOW

    @property
    def label(self) -> Localized:
        return VOCABULARY.facts[self.key].label


class Pattern(BaseModel, frozen=True):
    """`question` stands for those like it, which were asked in `episodes` episodes of one week."""

    id: str
    corpus: str
    kind: PatternKind
    question: str
    episodes: int
    created: datetime
    state: Literal["pending", "approved", "rejected"]

    @property
    def sentence(self) -> Localized:
        return say(f"pattern.{self.kind}", corpus=self.corpus, question=self.question)


class Recall(WithNotices):
    instructions: list[Note]
    notes: list[ScoredNote]
    facts: list[Fact]
    episodes: list[Episode]


class IndexEntry(BaseModel, frozen=True):
    id: str
    line: str


class Index(BaseModel, frozen=True):
    """The notes most recently used. `omitted` counts the others, which recall still finds."""

    instructions: list[IndexEntry]
    notes: list[IndexEntry]
    omitted: int


class Status(BaseModel, frozen=True):
    """`learns` says whether dream consolidates the owner's conversations into this notebook."""

    name: str
    enabled: bool
    learns: bool
    last_dream: datetime | None
