"""The `Atlas` class: the only place where corpora, retrieval, answering and the transcript meet."""

import copy
import os
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from atlas.answering import Endpoint, OnStatement, answer
from atlas.comparison import Comparison
from atlas.database import LOCAL_OWNER
from atlas.encoders import Reranker
from atlas.errors import AtlasError, as_atlas_error
from atlas.evaluation import Evaluation, evaluate, read_questions
from atlas.library import CorpusInfo, Edition, Library, Quote, corpus_name
from atlas.retrieval import Evidence, Fragment, Window, gather_evidence, limitations, search
from atlas.settings import read_settings
from atlas.transcript import Replay, Transcript, Verification, differences, verify_turns
from atlas.turn import Turn, new_id, record_turn
from atlas.wording import say
from ingest import Progress, canonical
from modes import Mode, Retrieval, load_mode, mode_names

if TYPE_CHECKING:
    from atlas.notebook import DreamReport, Notebook, Notebooks

MAX_RESULTS = 1000

Clock = Callable[[], datetime]


class Ingested(CorpusInfo, frozen=True):
    """`changed` is false when the same input was already published."""

    changed: bool


def _ignore(*_: object) -> None:
    pass


def _now() -> datetime:
    return datetime.now(UTC)


class Atlas:
    """One home: its corpora, modes and transcript. It holds no conversational state."""

    def __init__(
        self, home: str | os.PathLike[str] | None = None, *, owner: str = LOCAL_OWNER, clock: Clock = _now
    ) -> None:
        self.settings = read_settings()
        self.home = Path(home or self.settings.home).expanduser().absolute()
        self.owner = owner
        self.library = Library(self.home / "corpora")
        self._clock = clock

    def for_owner(self, owner: str) -> "Atlas":
        """The same open corpora, with another person's transcript and notebooks."""
        other = copy.copy(self)
        other.owner = owner
        return other

    @property
    def transcript(self) -> Transcript:
        return Transcript(self.home / "transcript.sqlite", self.owner)

    def notebook(self, name: str = "default") -> "Notebook":
        """One of the owner's notebooks. It is off until enabled."""
        return self.notebooks.open(self.owner, name)

    @cached_property
    def notebooks(self) -> "Notebooks":
        from atlas.notebook import Notebooks  # A question with no notebook never loads it.

        return Notebooks(
            self.home / "notebook.sqlite", self.settings.embedder, switched_on=self.settings.notebook, clock=self._clock
        )

    def dream(self) -> "DreamReport":
        """Consolidate and tidy the notebooks of every owner who enabled one."""
        return self.notebooks.dream(
            lambda owner, since: self.for_owner(owner).transcript.questions_since(since), self._endpoint()
        )

    def ingest(
        self,
        name: str,
        paths: Sequence[str | os.PathLike[str]] = (),
        *,
        language: str | None = None,
        encoding: str | None = None,
        progress: Progress = _ignore,
    ) -> Ingested:
        """Publish a catalog corpus, or your own files, as the corpus `name`."""
        from ingest.corpus import read_corpus  # It loads every reader, which a question never needs.

        name = corpus_name(name)
        files = [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        with as_atlas_error():
            corpus = read_corpus(
                name, files, downloads=self.home / "downloads", progress=progress, language=language, encoding=encoding
            )
            changed = self.library.publish(
                corpus, self.settings.embedder, lambda: self.transcript.cited_editions(name), progress
            )
        Reranker.prepare()
        return Ingested(**self.library.published(name).info.model_dump(), changed=changed)

    def corpora(self) -> list[CorpusInfo]:
        return [self.library.published(name).info for name in self.library.names()]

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

    def show(self, corpus: str, ref: str) -> Quote:
        """The text at a reference: a paragraph, a range, a section or a page."""
        return self.library.published(corpus).show(ref)

    def search(
        self, question: str, corpora: Sequence[str], k: int = 10, previous: str | None = None, *, rerank: bool = True
    ) -> list[Fragment]:
        """The best `k` fragments. It ranks and never abstains, and nothing is saved."""
        if not 1 <= k <= MAX_RESULTS:
            raise AtlasError(f"k is {k}. Ask for between 1 and {MAX_RESULTS} fragments.")
        return search(Window.of(question, previous), self._editions(corpora), k, rerank=rerank)

    def search_notices(self, corpora: Sequence[str]) -> list[str]:
        """What limits a search of these corpora now, such as an unfinished index."""
        return [notice.en for notice in limitations(self._editions(corpora))]

    def check_selection(self, corpora: Sequence[str], mode: str) -> None:
        """Raise what `ask` would raise about these corpora and this mode."""
        self._editions(corpora, [self.mode(mode)])

    def ask(
        self,
        question: str,
        corpora: Sequence[str],
        mode: str = "literal",
        previous: str | None = None,
        conversation: str | None = None,
        *,
        notebook: str | None = None,
        on_statement: OnStatement | None = None,
    ) -> Turn:
        """Answer and save one turn.

        `previous` is the one earlier question; `conversation` only says where the turn is filed.
        `notebook` attaches one, as advice to the model.
        `on_statement` receives each statement as soon as it has passed the checks.
        """
        contract = self.mode(mode)
        window, editions = Window.of(question, previous), self._editions(corpora, [contract])
        advice = None if notebook is None else self.notebook(notebook).pack(window.current)
        evidence = gather_evidence(window, editions, contract.retrieval)
        filed = _filed_under(conversation)
        return self._answer_and_save(contract, evidence, filed, on_statement=on_statement or _ignore, advice=advice)

    def compare_modes(
        self,
        question: str,
        corpora: Sequence[str],
        modes: Sequence[str],
        previous: str | None = None,
        conversation: str | None = None,
        *,
        same_fragments: bool = True,
    ) -> Comparison:
        """One window under several modes, saved as one turn for each."""
        contracts = [self.mode(name) for name in dict.fromkeys(modes)]
        if len(contracts) < 2:
            raise AtlasError("Comparing modes needs two or more different ones.")
        window, editions = Window.of(question, previous), self._editions(corpora, contracts)
        if same_fragments:
            enough_for_all = Retrieval(
                fragments=max(mode.retrieval.fragments for mode in contracts),
                lookups=sorted({lookup for mode in contracts for lookup in mode.retrieval.lookups}),
            )
            evidence = [gather_evidence(window, editions, enough_for_all)] * len(contracts)
        else:
            evidence = [gather_evidence(window, editions, mode.retrieval) for mode in contracts]
        filed, comparison = _filed_under(conversation), new_id()
        turns = [
            self._answer_and_save(*pair, filed, comparison=comparison) for pair in zip(contracts, evidence, strict=True)
        ]
        return Comparison(id=comparison, turns=turns)

    def verify(self, turn: str | None = None) -> Verification:
        """Check saved quotes against the editions that they were taken from: one turn's, or all."""
        return verify_turns(self.transcript.find(turn) if turn else self.transcript.all_turns(), self.library)

    def replay(self, turn: str) -> Replay:
        """Repeat a turn from its receipt on today's editions. The repetition is not saved."""
        original = self.transcript.turn(turn)
        receipt = original.receipt
        evidence = gather_evidence(
            Window(original.question, original.previous), self._editions(original.corpora), receipt.retrieval
        )
        endpoint = self._endpoint()
        endpoint = replace(endpoint, model=receipt.model) if endpoint and receipt.model else None
        result = answer(receipt.mode, evidence, endpoint, _ignore, receipt.notebook)
        repeated = record_turn(
            receipt.mode, evidence, result, created=self._clock(), conversation=original.conversation
        )
        return differences(original, repeated)

    def evaluate(
        self,
        folder: str | os.PathLike[str],
        corpus: str | None = None,
        *,
        queries: Path | None = None,
        off_topic: Sequence[Path] = (),
        sample: int | None = None,
        progress: Progress = _ignore,
    ) -> Evaluation:
        """Score the search on a BEIR-layout set: over its own `corpus.jsonl`, or over an installed corpus."""
        folder = Path(folder).expanduser()
        with as_atlas_error():
            questions = read_questions(folder, queries, off_topic)
        if sample and sample < len(questions):
            questions = random.Random(0).sample(questions, sample)
        if corpus:
            return evaluate(self.library.published(corpus), questions, progress)
        if not (folder / "corpus.jsonl").exists():
            raise AtlasError(f"{folder} has no corpus.jsonl. Name the installed corpus that it is about: -c NAME")
        # A home of its own keeps the set's index for the next run, and out of the list of corpora.
        apart = Atlas(self.home / "evaluation")
        name = re.sub(r"\W+", "-", folder.resolve().name).strip("-")[:64] or "set"
        apart.ingest(name, [folder / "corpus.jsonl"], progress=progress)
        return evaluate(apart.library.published(name), questions, progress)

    @property
    def has_model(self) -> bool:
        return bool(self.settings.api_key or self.settings.base_url)

    def _endpoint(self) -> Endpoint | None:
        settings = self.settings
        key = settings.api_key.get_secret_value() if settings.api_key else None
        return (
            Endpoint(settings.model, key, settings.base_url, settings.model_timeout, settings.prompt_tokens)
            if self.has_model
            else None
        )

    def _editions(self, corpora: Sequence[str], modes: Sequence[Mode] = ()) -> list[Edition]:
        names = dict.fromkeys(map(corpus_name, [corpora] if isinstance(corpora, str) else corpora))
        if not names:
            raise AtlasError("No corpus is selected. Choose at least one; `atlas corpora` lists them.")
        for mode in modes:
            if len(names) < (needed := mode.retrieval.min_corpora):
                raise AtlasError(say("mode.needs_corpora", mode=mode.name, count=needed).en)
        return [self.library.published(name) for name in names]

    def _answer_and_save(
        self,
        mode: Mode,
        evidence: Evidence,
        conversation: str,
        *,
        comparison: str | None = None,
        on_statement: OnStatement = _ignore,
        advice: str | None = None,
    ) -> Turn:
        self.transcript.check()
        result = answer(mode, evidence, self._endpoint(), on_statement, advice)
        turn = record_turn(
            mode, evidence, result, created=self._clock(), conversation=conversation, comparison=comparison
        )
        self.transcript.save(turn)
        return turn


def _filed_under(conversation: str | None) -> str:
    return canonical(conversation or "") or new_id()
