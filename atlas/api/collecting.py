"""Adding, listing, scoring and removing corpora, which all owners share."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from atlas.api.home import Home, ignore
from atlas.encoders import Reranker
from atlas.errors import AtlasError, as_atlas_error, as_disk_error
from atlas.evaluation import Evaluation, evaluate, read_questions
from atlas.library import CorpusInfo, corpus_name
from atlas.library.publishing import Publisher
from corpora import catalog
from ingest import Progress


class Ingested(CorpusInfo, frozen=True):
    """`changed` is false when the same input was already published."""

    changed: bool


class Collecting(Home):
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
        with as_atlas_error(), as_disk_error(self.home):
            corpus = read_corpus(
                name,
                files,
                downloads=self.home / "downloads",
                progress=progress,
                language=language,
                encoding=encoding,
                password=password,
            )
            info, changed = self._publisher(name).publish(corpus, self.settings.embedder, progress)
        Reranker.prepare()
        # An edition keeps the warnings of its first ingest, but a file may have been left out of this one.
        warnings = list(dict.fromkeys([*corpus.warnings, *(info.localized_warnings if changed else ())]))
        return Ingested(**info.model_dump(exclude={"localized_warnings"}), localized_warnings=warnings, changed=changed)

    def corpora(self) -> list[CorpusInfo]:
        return [edition.info for edition in self.library.all_published()]

    def disk_use(self, corpus: str) -> int:
        """In bytes, older editions included."""
        return self.library.disk_use(corpus)

    def remove(self, corpus: str) -> None:
        """Delete a corpus. Only the text that saved turns quote stays, so that they can be read and verified."""
        self._publisher(corpus).remove()
        if (manifest := catalog().get(corpus)) and manifest.archive:
            (self.home / "downloads" / f"{manifest.archive.sha256}.zip").unlink(missing_ok=True)

    def evaluate(
        self,
        folder: str | os.PathLike[str],
        corpus: str | None = None,
        *,
        queries: Path | None = None,
        off_topic: Sequence[Path] = (),
        sample: int | None = None,
        progress: Progress = ignore,
    ) -> Evaluation:
        """Score the search on a BEIR-layout set: over its own `corpus.jsonl`, or over an installed corpus."""
        folder = Path(folder).expanduser()
        with as_atlas_error():
            questions = read_questions(folder, queries, off_topic, sample)
        home = self
        if not corpus:
            if not (folder / "corpus.jsonl").exists():
                raise AtlasError(f"{folder} has no corpus.jsonl. Name the installed corpus that it is about: -c NAME")
            # A home of its own keeps the set's index for the next run, and out of the list of corpora.
            home = Collecting(self.home / "evaluation")
            corpus = re.sub(r"\W+", "-", folder.resolve().name).strip("-")[:64] or "set"
            home.ingest(corpus, [folder / "corpus.jsonl"], progress=progress)
        with home.library.borrowed(corpus) as edition:
            return evaluate(edition, questions, progress)

    def _publisher(self, name: str) -> Publisher:
        return Publisher(self.library, name, lambda: self.transcript.cited_editions(corpus_name(name)))
