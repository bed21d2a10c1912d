"""The window: two questions, and never more."""

from dataclasses import dataclass

from atlas.errors import AtlasError
from atlas.messages import say
from ingest import canonical

MAX_QUESTION_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Window:
    """The only conversational context that retrieval or a model may see."""

    current: str
    previous: str | None = None

    @classmethod
    def of(cls, question: str, previous: str | None = None) -> "Window":
        """From questions as they were typed."""
        current = _cleaned(question)
        if not any(map(str.isalnum, current)):
            raise AtlasError(say("mistake.empty_question"))
        return cls(current, _cleaned(previous or "") or None)

    def advance(self, question: str) -> "Window":
        """The same question asked again, as after a failure, keeps the window that it had."""
        following = Window.of(question, self.current)
        return self if following.current == self.current else following

    @property
    def questions(self) -> list[str]:
        """Oldest first."""
        return [self.previous, self.current] if self.previous else [self.current]


def _cleaned(question: str) -> str:
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise AtlasError(say("mistake.long_question", count=len(question), most=MAX_QUESTION_CHARACTERS))
    return canonical(question)
