"""What every kind of work needs: the settings, the stores, and the corpora selected."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from atlas.api.rate_limit import RateLimit
from atlas.database import NOTEBOOK_FILE, TRANSCRIPT_FILE
from atlas.dossier import Dossiers
from atlas.dossier.migrations import FILE_NAME as DOSSIERS_FILE
from atlas.encoders import Encoders
from atlas.errors import AtlasError, as_atlas_error
from atlas.library import Edition, Library, Scope, corpus_name
from atlas.library.publishing import Publisher
from atlas.messages import say
from atlas.model import Model
from atlas.parallel import Links
from atlas.retrieval import Retriever
from atlas.settings import Settings
from atlas.transcript import Transcript
from modes import Mode, load_mode

if TYPE_CHECKING:
    from atlas.notebook import Notebooks

# The parts to keep to: for each corpus by name, or the same for all that are selected.
Within = Mapping[str, str | Sequence[str]] | str | Sequence[str] | None


@dataclass(frozen=True, slots=True)
class Home:
    """A home folder as one owner sees it."""

    path: Path
    owner: str
    settings: Settings
    library: Library
    clock: Callable[[], datetime]
    rate_limit: RateLimit

    @property
    def encoders(self) -> Encoders:
        return self.library.encoders

    @property
    def retriever(self) -> Retriever:
        return Retriever(self.encoders, links=self.links)

    @property
    def links(self) -> Links:
        return Links(self.library)

    @property
    def transcript(self) -> Transcript:
        return Transcript(self.path / TRANSCRIPT_FILE, self.owner)

    @property
    def notebooks(self) -> "Notebooks":
        from atlas.notebook import Notebooks  # A question with no notebook never loads it.

        settings = self.settings
        return Notebooks(
            self.path / NOTEBOOK_FILE,
            settings.embedder,
            switched_on=settings.notebook,
            clock=self.clock,
            encoders=self.encoders,
        )

    @property
    def dossiers(self) -> Dossiers:
        return Dossiers(self.path / DOSSIERS_FILE, self.library)

    @property
    def model(self) -> Model | None:
        return self.settings.language_model

    def mode(self, name: str) -> Mode:
        with as_atlas_error():
            return load_mode(name, self.path / "modes")

    def edition(self, corpus: str, edition: str | None = None) -> Edition:
        return self.library.edition(corpus, edition) if edition else self.library.published(corpus)

    def publisher(self, name: str) -> Publisher:
        return Publisher(self.library, name, lambda: self._cited_editions(corpus_name(name)))

    def _cited_editions(self, corpus: str) -> set[str]:
        return self.transcript.cited_editions(corpus) | self.dossiers.cited_editions(corpus)

    @contextmanager
    def selected(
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


class Service(ABC):
    """One kind of work on a home. `Atlas` inherits them all."""

    @property
    @abstractmethod
    def _home(self) -> Home: ...

    @abstractmethod
    def _in_folder(self, path: Path) -> Self:
        """The same settings and loaded models, on another home."""


def _several(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given
