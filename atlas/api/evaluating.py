"""Scoring retrieval on labelled questions."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from atlas.api.ingesting import Ingesting
from atlas.errors import AtlasError, as_atlas_error
from atlas.evaluation import Evaluation, evaluate, for_edition, read_questions, unknown_queries
from atlas.library import Library
from ingest.progress import Progress, ignore


class Evaluating(Ingesting):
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
        also: Sequence[str] = (),
    ) -> Evaluation:
        """Score turns on a labelled set: over its own `corpus.jsonl`, or over installed corpora.

        `plans` is a file of recorded plans to search with. The corpora in `also` are selected too, as rivals.
        """
        folder = Path(folder).expanduser()
        with as_atlas_error():
            questions = read_questions(folder, queries, off_topic, sample, plans)
            notices = unknown_queries(folder, queries)
        library = self._home.library
        if corpus and any(question.corpus == corpus for question in questions):
            questions = [question for question in questions if question.corpus in (corpus, None)]
        elif not corpus and not all(question.corpus for question in questions):
            library, corpus = self.index_set(folder, progress)
        names = [corpus or question.corpus or "" for question in questions]
        with ExitStack() as held:
            editions = {name: held.enter_context(library.borrowed(name)) for name in set(names)}
            asked = [
                (editions[name], for_edition(question, editions[name]))
                for name, question in zip(names, questions, strict=True)
            ]
            rivals = [held.enter_context(self._home.library.borrowed(name)) for name in dict.fromkeys(also)]
            result = evaluate(asked, self._home.retriever, progress, rivals)
        return result.model_copy(update={"notices": [*notices, *result.notices]})

    def index_set(self, folder: Path, progress: Progress = ignore) -> tuple[Library, str]:
        """A home of its own keeps a labelled set's index for the next run, and out of the list of corpora."""
        if not (folder / "corpus.jsonl").exists():
            raise AtlasError(f"{folder} has no corpus.jsonl. Name the installed corpus that it is about: -c NAME")
        apart = self._in_folder(self._home.path / "evaluation")
        corpus = re.sub(r"\W+", "-", folder.resolve().name).strip("-")[:64] or "set"
        apart.ingest(corpus, [folder / "corpus.jsonl"], progress=progress)
        return apart._home.library, corpus
