"""Adding, listing and removing corpora, which all owners share."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from atlas.answering.tokens import prepare_counting
from atlas.api.home import Service, ignore
from atlas.encoders import Checker, Reranker
from atlas.errors import AtlasError, as_atlas_error, as_disk_error
from atlas.library import CorpusInfo, corpus_name
from corpora import catalog
from ingest import Progress

log = logging.getLogger(__name__)


class Ingested(CorpusInfo, frozen=True):
    """`changed` is false when the same input was already published."""

    changed: bool


class Ingesting(Service):
    def ingest(
        self,
        name: str,
        paths: Sequence[str | os.PathLike[str]] = (),
        *,
        language: str | None = None,
        encoding: str | None = None,
        password: str | None = None,
        progress: Progress = ignore,
    ) -> Ingested:
        """Publish a catalog corpus, or your own files, as the corpus `name`. `password` opens PDFs and zips."""
        from ingest.corpus import read_corpus  # It loads every reader, which a question never needs.

        name = corpus_name(name)
        files = [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        with as_atlas_error(), as_disk_error(self.home.path):
            corpus = read_corpus(
                name,
                files,
                downloads=self.home.path / "downloads",
                progress=progress,
                language=language,
                encoding=encoding,
                password=password,
            )
            info, changed = self.home.publisher(name).publish(corpus, self.home.settings.embedder, progress)
        self._prepare_models(progress)
        # An edition keeps the warnings of its first ingest, but a file may have been left out of this one.
        warnings = list(dict.fromkeys([*corpus.warnings, *(info.localized_warnings if changed else ())]))
        return Ingested(**info.model_dump(exclude={"localized_warnings"}), localized_warnings=warnings, changed=changed)

    def corpora(self) -> list[CorpusInfo]:
        links, editions = self.home.links.all(), self.home.library.all_published()
        return [one.info.model_copy(update={"translation_of": links.get(one.info.name)}) for one in editions]

    def disk_use(self, corpus: str) -> int:
        """In bytes, older editions included."""
        return self.home.library.disk_use(corpus)

    def remove(self, corpus: str) -> None:
        """Delete a corpus. Only the text that saved turns quote stays, so that they can be read and verified."""
        self.home.publisher(corpus).remove()
        if (manifest := catalog().get(corpus)) and manifest.archive:
            (self.home.path / "downloads" / f"{manifest.archive.sha256}.zip").unlink(missing_ok=True)

    def _prepare_models(self, progress: Progress) -> None:
        """Fetch all that a turn will need, so that none has to reach the network for it."""
        Reranker.prepare()
        try:
            prepare_counting()
            if self.home.settings.has_model:
                Checker.prepare(progress)
        except AtlasError as error:  # Only a model's turn needs these, and it tries again.
            log.warning("%s", error)
