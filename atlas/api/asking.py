"""Answering a question, and saving the turn."""

import time
from collections.abc import Sequence
from dataclasses import replace

from atlas.answering import OnStatement, answer
from atlas.api.home import Service, Within, ignore
from atlas.comparison import Comparison
from atlas.errors import AtlasError
from atlas.library import Scope
from atlas.messages import say
from atlas.retrieval import (
    Evidence,
    Window,
    gather_evidence,
)
from atlas.turn import Turn, new_id, record_turn
from ingest import canonical
from modes import Mode, Retrieval


class Asking(Service):
    def check_selection(self, corpora: Sequence[str], mode: str = "literal", within: Within = None) -> None:
        """Raise what `ask` would raise about these corpora, this mode and these parts."""
        with self.home.selected(corpora, within, [self.home.mode(mode)]):
            pass

    def ask(
        self,
        question: str,
        corpora: Sequence[str],
        mode: str = "literal",
        previous: str | None = None,
        conversation: str | None = None,
        *,
        within: Within = None,
        notebook: str | None = None,
        on_statement: OnStatement | None = None,
        follows: bool | None = None,
    ) -> Turn:
        """Answer and save one turn.

        `previous` is the one earlier question; `conversation` only says where the turn is filed.
        `within` limits the search to parts of the corpora. `notebook` attaches one, as advice to the model.
        `on_statement` receives each statement as soon as it has passed the checks.
        `follows` says whether the question leans on `previous`, which Atlas otherwise guesses.
        """
        contract, window = self.home.mode(mode), Window.of(question, previous)
        with self.home.selected(corpora, within, [contract]) as scopes:
            self.home.rate_limit.count_question(self.home.owner)
            advice = (
                None if notebook is None else self.home.notebooks.open(self.home.owner, notebook).pack(window.current)
            )
            (evidence,) = self.gather(window, scopes, [contract.retrieval], follows)
            filed = _filed_under(conversation)
            return self._answer_and_save(contract, evidence, filed, on_statement=on_statement or ignore, advice=advice)

    def compare_modes(
        self,
        question: str,
        corpora: Sequence[str],
        modes: Sequence[str],
        previous: str | None = None,
        conversation: str | None = None,
        *,
        within: Within = None,
        same_fragments: bool = True,
        follows: bool | None = None,
    ) -> Comparison:
        """One window under several modes, saved as one turn for each."""
        contracts = [self.home.mode(name) for name in dict.fromkeys(modes)]
        if len(contracts) < 2:
            raise AtlasError(say("mistake.one_mode"))
        window, filed, comparison = Window.of(question, previous), _filed_under(conversation), new_id()
        with self.home.selected(corpora, within, contracts) as scopes:
            self.home.rate_limit.count_question(self.home.owner)
            if same_fragments:
                enough_for_all = Retrieval(
                    fragments=max(mode.retrieval.fragments for mode in contracts),
                    lookups=sorted({lookup for mode in contracts for lookup in mode.retrieval.lookups}),
                )
                evidence = self.gather(window, scopes, [enough_for_all], follows) * len(contracts)
            else:
                evidence = self.gather(window, scopes, [mode.retrieval for mode in contracts], follows)
            pairs = zip(contracts, evidence, strict=True)
            return Comparison(id=comparison, turns=[self._answer_and_save(*pair, filed, comparison) for pair in pairs])

    def gather(
        self, window: Window, scopes: Sequence[Scope], wanted: Sequence[Retrieval], follows: bool | None
    ) -> list[Evidence]:
        """One ranking serves every mode."""
        started = time.perf_counter()
        rankings = self.home.retriever.rank(window, scopes, follows=follows)
        gathered = [gather_evidence(window, rankings, retrieval, self.home.retriever) for retrieval in wanted]
        return [replace(evidence, follows=follows, seconds=time.perf_counter() - started) for evidence in gathered]

    def _answer_and_save(
        self,
        mode: Mode,
        evidence: Evidence,
        conversation: str,
        comparison: str | None = None,
        *,
        on_statement: OnStatement = ignore,
        advice: str | None = None,
    ) -> Turn:
        self.home.transcript.check()
        result = answer(mode, evidence, self.home.encoders, self.home.endpoint, on_statement, advice)
        turn = record_turn(
            mode, evidence, result, created=self.home.clock(), conversation=conversation, comparison=comparison
        )
        self.home.transcript.save(turn)
        return turn


def _filed_under(conversation: str | None) -> str:
    return canonical(conversation or "") or new_id()
