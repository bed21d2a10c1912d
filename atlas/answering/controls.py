"""How a caller follows an answer while it is written, and ends it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event

from atlas.answering.statements import Statement
from ingest.progress import Progress, ignore

OnStatement = Callable[[Statement], None]


@dataclass(frozen=True, slots=True)
class Controls:
    """`progress` hears of the one-time download of the entailment model."""

    on_statement: OnStatement = ignore
    progress: Progress = ignore
    stop: Event = field(default_factory=Event)
