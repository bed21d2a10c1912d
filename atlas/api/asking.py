"""Answering a question, and saving the turn."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from threading import Event

from atlas.answering import Controls, OnStatement, PlanCall, answer
from atlas.api.home import Service, Within
from atlas.api.planning import Planning
from atlas.comparison import Comparison
from atlas.errors import AtlasError
from atlas.library import Scope
from atlas.messages import say
from atlas.quotations import answered_by_quotations
from atlas.retrieval import Evidence, Window, gather_evidence
from atlas.turn import Turn, new_id, record_turn
from ingest import Progress, canonical
from ingest.progress import ignore
from modes import Mode, Retrieval


class Asking(Service):
    def check_selection(self, corpora: Sequence[str], mode: str = "literal", within: Within = None) -> None:
        """Raise what `ask` would raise about these corpora, this mode and these parts."""
        with self._home.selected(corpora, within, [self._home.mode(mode)]):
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
        plan: bool | None = None,
        stop: Event | None = None,
        progress: Progress = ignore,
    ) -> Turn:
        """Answer and save one turn.

        `previous` is the one earlier question; `conversation` only says where the turn is filed.
        `within` limits the search to parts of the corpora. `notebook` attaches one, as advice to the model.
        `on_statement` receives each statement as soon as it has passed the checks.
        `follows` says whether the question follows up `previous`, which Atlas otherwise guesses.
        `plan` has the model plan the search; left out, ATLAS_PLAN decides.
        Setting `stop` ends the model's work, and the turn is saved with what had passed.
        """
        contract, window = self._home.mode(mode), Window.of(question, previous)
        with self._home.selected(corpora, within, [contract]) as scopes:
            continues = self._admit(filed := _filed_under(conversation))
            attached = None if notebook is None else self._home.notebooks.open(self._home.owner, notebook)
            advice = attached.pack(window.current) if attached else None
            planning = Planning.of(self._home, window, scopes, plan, stop)
            (evidence,) = self._gather(window, scopes, [contract.retrieval], follows, planning)
            controls = Controls(on_statement or ignore, progress, stop or Event())
            turn = self._answer(contract, evidence, controls, planning.call, filed, advice=advice)
            return self._saved(turn, continues=continues)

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
        plan: bool | None = None,
        stop: Event | None = None,
        progress: Progress = ignore,
    ) -> Comparison:
        """One window under several modes, saved as one turn for each."""
        contracts = [self._home.mode(name) for name in dict.fromkeys(modes)]
        if len(contracts) < 2:
            raise AtlasError(say("mistake.one_mode"))
        window, filed, comparison = Window.of(question, previous), _filed_under(conversation), new_id()
        with self._home.selected(corpora, within, contracts) as scopes:
            continues = self._admit(filed)
            wanted = [mode.retrieval for mode in contracts]
            enough_for_all = Retrieval(
                fragments=max(retrieval.fragments for retrieval in wanted),
                min_corpora=max(retrieval.min_corpora for retrieval in wanted),
                lookups=sorted({lookup for retrieval in wanted for lookup in retrieval.lookups}),
            )
            planning = Planning.of(self._home, window, scopes, plan, stop)
            evidence = self._gather(window, scopes, [enough_for_all] if same_fragments else wanted, follows, planning)
            controls = Controls(ignore, progress, stop or Event())
            turns = [
                self._saved(
                    self._answer(mode, found, controls, planning.call, filed, comparison),
                    continues=continues or mode is not contracts[0],
                )
                for mode, found in zip(contracts, cycle(evidence))
            ]
            return Comparison(id=comparison, turns=turns)

    def _gather(
        self,
        window: Window,
        scopes: Sequence[Scope],
        wanted: Sequence[Retrieval],
        follows: bool | None,
        planning: Planning,
    ) -> list[Evidence]:
        """One ranking serves every mode."""
        started, retriever = time.perf_counter(), self._home.retriever
        compares = any(retrieval.min_corpora > 1 for retrieval in wanted)
        # A quotation that is being checked is whole in itself.
        is_checked = "?" not in window.current and all("wording" in retrieval.lookups for retrieval in wanted)
        joins = False if follows is None and is_checked else follows
        rankings = retriever.retrieve(window, scopes, follows=joins, plan=planning.plan, merge_linked=not compares)
        notices = planning.notices(rankings)
        asked = "" if is_checked else window.current
        quoted = answered_by_quotations(asked, rankings, scopes, retriever, compares=compares)
        gathered = [gather_evidence(window, quoted.rankings, retrieval, retriever) for retrieval in wanted]
        return [
            replace(
                one,
                follows=follows,
                seconds=time.perf_counter() - started,
                notices=notices + quoted.notices + one.notices,
                consulted=one.consulted + quoted.consulted,
            )
            for one in gathered
        ]

    def _admit(self, conversation: str) -> bool:
        """Refuse now what could not be saved, before a model is paid for it. True if the conversation has begun."""
        self._home.rate_limit.count_question(self._home.owner)
        self._home.transcript.check()
        return self._home.transcript.conversation(conversation) is not None

    def _saved(self, turn: Turn, *, continues: bool) -> Turn:
        if self._home.transcript.save(turn, continues=continues):
            return turn
        return turn.model_copy(update={"localized_notices": [*turn.localized_notices, say("transcript.not_saved")]})

    def _answer(
        self,
        mode: Mode,
        evidence: Evidence,
        controls: Controls,
        plan: PlanCall | None,
        conversation: str,
        comparison: str | None = None,
        *,
        advice: str | None = None,
    ) -> Turn:
        home = self._home
        result = answer(mode, evidence, home.encoders, home.model, controls, advice)
        return record_turn(
            mode, evidence, result, created=home.clock(), conversation=conversation, comparison=comparison, plan=plan
        )


def _filed_under(conversation: str | None) -> str:
    return canonical(conversation or "") or new_id()
