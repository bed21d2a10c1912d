"""What every kind of work needs: the settings, the stores, and the corpora selected."""

import copy
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from atlas.answering import Endpoint
from atlas.api.pace import Pace
from atlas.database import LOCAL_OWNER, NOTEBOOK_FILE, TRANSCRIPT_FILE
from atlas.encoders import Encoders
from atlas.errors import AtlasError, as_atlas_error
from atlas.library import Library, Scope, corpus_name
from atlas.retrieval import Retriever
from atlas.settings import read_settings
from atlas.transcript import Transcript
from atlas.wording import say
from modes import Mode, load_mode, mode_names

if TYPE_CHECKING:
    from atlas.notebook import Notebook, Notebooks

# The parts to keep to: for each corpus by name, or the same for all that are selected.
Within = Mapping[str, str | Sequence[str]] | str | Sequence[str] | None


def ignore(*_: object) -> None:
    pass


def _now() -> datetime:
    return datetime.now(UTC)


class Home:
    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        owner: str = LOCAL_OWNER,
        clock: Callable[[], datetime] = _now,
    ) -> None:
        self.settings = read_settings()
        self.home = Path(home or self.settings.home).expanduser().absolute()
        self.owner = owner
        self.encoders = Encoders(self.settings.device)
        self.library = Library(self.home / "corpora", self.settings.chroma_url, self.encoders)
        self._clock = clock
        self._pace = Pace(self.settings.questions_per_minute, clock)

    def for_owner(self, owner: str) -> Self:
        """The same open corpora, with another person's transcript and notebooks."""
        other = copy.copy(self)
        other.owner = owner
        return other

    @cached_property
    def retriever(self) -> Retriever:
        return Retriever(self.encoders)

    @property
    def transcript(self) -> Transcript:
        return Transcript(self.home / TRANSCRIPT_FILE, self.owner)

    def notebook(self, name: str = "default") -> "Notebook":
        """One of the owner's notebooks. It is off until enabled."""
        return self.notebooks.open(self.owner, name)

    @cached_property
    def notebooks(self) -> "Notebooks":
        from atlas.notebook import Notebooks  # A question with no notebook never loads it.

        return Notebooks(
            self.home / NOTEBOOK_FILE, self.settings.embedder, switched_on=self.settings.notebook, clock=self._clock
        )

    def modes(self) -> tuple[list[Mode], list[str]]:
        """The usable modes, and what is wrong with each of the others."""
        usable, faults = [], []
        for name in mode_names(self.home / "modes"):
            try:
                usable.append(self.mode(name))
            except AtlasError as error:
                faults.append(str(error))
        return usable, faults

    def mode(self, name: str) -> Mode:
        with as_atlas_error():
            return load_mode(name, self.home / "modes")

    @property
    def has_model(self) -> bool:
        return self.settings.has_model

    def _endpoint(self) -> Endpoint | None:
        settings = self.settings
        key = settings.api_key.get_secret_value() if settings.api_key else None
        endpoint = Endpoint(settings.model, key, settings.base_url, settings.model_timeout, settings.prompt_tokens)
        return endpoint if self.has_model else None

    @contextmanager
    def _selected(
        self, corpora: Sequence[str], within: Within = None, modes: Sequence[Mode] = ()
    ) -> Iterator[list[Scope]]:
        """The editions stay on disk until the block ends, whatever is ingested or removed meanwhile."""
        names = dict.fromkeys(map(corpus_name, _several(corpora)))
        if not names:
            raise AtlasError("No corpus is selected. Choose at least one; `atlas corpora` lists them.")
        for mode in modes:
            if len(names) < (needed := mode.retrieval.min_corpora):
                raise AtlasError(say("mode.needs_corpora", mode=mode.name, count=needed))
        parts = within if isinstance(within, Mapping) else dict.fromkeys(names, within or ())
        parts = {corpus_name(name): _several(listed) for name, listed in parts.items()}
        if others := parts.keys() - names:
            raise AtlasError(f"Parts of {min(others)} were given, but that corpus is not selected. Select it too.")
        with ExitStack() as held:
            yield [Scope(held.enter_context(self.library.borrowed(name)), parts.get(name, ())) for name in names]


def _several(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given
