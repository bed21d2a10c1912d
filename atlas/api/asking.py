"""Questions: searching, answering, and saving the turn."""

from collections.abc import Sequence
from dataclasses import replace

from atlas.answering import OnStatement, answer
from atlas.api.home import Home, Within, ignore
from atlas.comparison import Comparison
from atlas.errors import AtlasError
from atlas.retrieval import Evidence, Fragment, Window, gather_evidence, limitations, search
from atlas.transcript import Replay, Verification, differences, verify_turns
from atlas.turn import Turn, new_id, record_turn
from atlas.wording import say
from ingest import canonical
from modes import Mode, Retrieval

MAX_RESULTS = 1000


class Asking(Home):
    def search(
        self,
        question: str,
        corpora: Sequence[str],
        k: int = 10,
        previous: str | None = None,
        *,
        within: Within = None,
        rerank: bool = True,
    ) -> list[Fragment]:
        """The best `k` fragments. It ranks and never abstains, and nothing is saved."""
        if not 1 <= k <= MAX_RESULTS:
            raise AtlasError(f"k is {k}. Ask for between 1 and {MAX_RESULTS} fragments.")
        window = Window.of(question, previous)
        with self._selected(corpora, within) as scopes:
            return search(window, scopes, k, rerank=rerank)

    def search_notices(self, corpora: Sequence[str]) -> list[str]:
        """What limits a search of these corpora now, such as an unfinished index."""
        with self._selected(corpora) as scopes:
            return [notice.en for notice in limitations([scope.edition for scope in scopes])]

    def check_selection(self, corpora: Sequence[str], mode: str = "literal", within: Within = None) -> None:
        """Raise what `ask` would raise about these corpora, this mode and these parts."""
        with self._selected(corpora, within, [self.mode(mode)]):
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
    ) -> Turn:
        """Answer and save one turn.

        `previous` is the one earlier question; `conversation` only says where the turn is filed.
        `within` limits the search to parts of the corpora. `notebook` attaches one, as advice to the model.
        `on_statement` receives each statement as soon as it has passed the checks.
        """
        contract, window = self.mode(mode), Window.of(question, previous)
        with self._selected(corpora, within, [contract]) as scopes:
            self._pace.count_question(self.owner)
            advice = None if notebook is None else self.notebook(notebook).pack(window.current)
            evidence = gather_evidence(window, scopes, contract.retrieval)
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
    ) -> Comparison:
        """One window under several modes, saved as one turn for each."""
        contracts = [self.mode(name) for name in dict.fromkeys(modes)]
        if len(contracts) < 2:
            raise AtlasError(say("mistake.one_mode"))
        window, filed, comparison = Window.of(question, previous), _filed_under(conversation), new_id()
        with self._selected(corpora, within, contracts) as scopes:
            self._pace.count_question(self.owner)
            if same_fragments:
                enough_for_all = Retrieval(
                    fragments=max(mode.retrieval.fragments for mode in contracts),
                    lookups=sorted({lookup for mode in contracts for lookup in mode.retrieval.lookups}),
                )
                evidence = [gather_evidence(window, scopes, enough_for_all)] * len(contracts)
            else:
                evidence = [gather_evidence(window, scopes, mode.retrieval) for mode in contracts]
            pairs = zip(contracts, evidence, strict=True)
            return Comparison(id=comparison, turns=[self._answer_and_save(*pair, filed, comparison) for pair in pairs])

    def verify(self, turn: str | None = None, *, every_owner: bool = False) -> Verification:
        """Check saved quotes against the editions that they were taken from: one turn's, or all."""
        if turn:
            return verify_turns(self.transcript.find(turn), self.library)
        owners = self.transcript.owners() if every_owner else [self.owner]
        turns = (saved for owner in owners for saved in self.for_owner(owner).transcript.all_turns())
        return verify_turns(turns, self.library)

    def replay(self, turn: str) -> Replay:
        """Repeat a turn from its receipt on today's editions. The repetition is not saved."""
        original = self.transcript.turn(turn)
        receipt = original.receipt
        with self._selected(original.corpora, original.within) as scopes:
            evidence = gather_evidence(Window(original.question, original.previous), scopes, receipt.retrieval)
        endpoint = self._endpoint()
        endpoint = replace(endpoint, model=receipt.model) if endpoint and receipt.model else None
        result = answer(receipt.mode, evidence, endpoint, ignore, receipt.notebook if self.settings.notebook else None)
        repeated = record_turn(
            receipt.mode, evidence, result, created=self._clock(), conversation=original.conversation
        )
        return differences(original, repeated)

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
        self.transcript.check()
        result = answer(mode, evidence, self._endpoint(), on_statement, advice)
        turn = record_turn(
            mode, evidence, result, created=self._clock(), conversation=conversation, comparison=comparison
        )
        self.transcript.save(turn)
        return turn


def _filed_under(conversation: str | None) -> str:
    return canonical(conversation or "") or new_id()
