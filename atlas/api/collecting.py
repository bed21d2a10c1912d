"""Adding, listing, scoring and removing corpora, which all owners share."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from atlas.api.home import Home, ignore
from atlas.encoders import Reranker
from atlas.errors import AtlasError, as_atlas_error, as_disk_error
from atlas.evaluation import Evaluation, evaluate, read_questions
from atlas.library import CorpusInfo, Library, corpus_name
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
        plans: Path | None = None,
    ) -> Evaluation:
        """Score turns on a labelled set: over its own `corpus.jsonl`, or over installed corpora.

        `plans` is a file of recorded plans to search with.
        """
        folder = Path(folder).expanduser()
        with as_atlas_error():
            questions = read_questions(folder, queries, off_topic, sample, plans)
        library = self.library
        if corpus and any(question.corpus == corpus for question in questions):
            questions = [question for question in questions if question.corpus in (corpus, None)]
        elif not corpus and not all(question.corpus for question in questions):
            library, corpus = self.index_set(folder, progress)
        names = [corpus or question.corpus or "" for question in questions]
        with ExitStack() as held:
            editions = {name: held.enter_context(library.borrowed(name)) for name in set(names)}
            asked = [(editions[name], question) for name, question in zip(names, questions, strict=True)]
            return evaluate(asked, self.retriever, progress)

    def index_set(self, folder: Path, progress: Progress = ignore) -> tuple[Library, str]:
        """A home of its own keeps a labelled set's index for the next run, and out of the list of corpora."""
        if not (folder / "corpus.jsonl").exists():
            raise AtlasError(f"{folder} has no corpus.jsonl. Name the installed corpus that it is about: -c NAME")
        home = Collecting(self.home / "evaluation")
        corpus = re.sub(r"\W+", "-", folder.resolve().name).strip("-")[:64] or "set"
        home.ingest(corpus, [folder / "corpus.jsonl"], progress=progress)
        return home.library, corpus

    def _publisher(self, name: str) -> Publisher:
        return Publisher(self.library, name, lambda: self.transcript.cited_editions(corpus_name(name)))
