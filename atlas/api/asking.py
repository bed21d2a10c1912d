"""Questions: searching, answering, and saving the turn."""

import time
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from atlas.answering import OnStatement, answer
from atlas.api.home import Home, Within, ignore
from atlas.comparison import Comparison
from atlas.errors import AtlasError
from atlas.library import Scope
from atlas.retrieval import (
    Confidence,
    Evidence,
    Fragment,
    Query,
    Window,
    best_confidence,
    continued,
    gather_evidence,
    limitations,
    search,
)
from atlas.retrieval.notices import reading_notices
from atlas.transcript import Replay, Verification, differences, verify_turns
from atlas.turn import Turn, new_id, record_turn
from atlas.wording import say
from ingest import canonical
from modes import Mode, Retrieval

MAX_RESULTS = 1000


class Found(BaseModel, frozen=True):
    """`confidence` is None where a turn would be silent, and without the reranker."""

    fragments: list[Fragment]
    confidence: Confidence | None
    queries: list[Query]
    notices: list[str]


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
        follows: bool | None = None,
    ) -> list[Fragment]:
        """The best `k` fragments. It ranks and never abstains, and nothing is saved."""
        return self.search_and_judge(
            question, corpora, k, previous, within=within, rerank=rerank, follows=follows
        ).fragments

    def search_and_judge(
        self,
        question: str,
        corpora: Sequence[str],
        k: int = 10,
        previous: str | None = None,
        *,
        within: Within = None,
        rerank: bool = True,
        follows: bool | None = None,
    ) -> Found:
        """What `search` returns, with how the question was read and how sure a turn would be."""
        _check_count(k)
        window = Window.of(question, previous)
        with self._selected(corpora, within) as scopes:
            rankings = self.retriever.rank(window, scopes, follows=follows, reranked=rerank)
            editions = [scope.edition for scope in scopes]
            return Found(
                fragments=search(rankings, k),
                confidence=best_confidence(ranking.confidence for ranking in rankings),
                queries=[ranking.query for ranking in rankings],
                notices=[notice.en for notice in [*limitations(editions, self.encoders), *reading_notices(rankings)]],
            )

    def more(self, turn: Turn | str, k: int = 6, skip: int = 0) -> list[Fragment]:
        """The next `k` fragments of a turn's ranking, after its own and `skip` more. Nothing is saved."""
        _check_count(k + max(0, skip))
        saved = self.transcript.turn(turn) if isinstance(turn, str) else turn
        with self._selected(saved.corpora, saved.within) as scopes:
            follows = saved.receipt.searched_with_previous
            rankings = self.retriever.rank(Window(saved.question, saved.previous), scopes, follows=follows)
            answering = [ranking for ranking in rankings if ranking.query.corpus not in saved.silent] or rankings
            return continued(answering, [*saved.fragments, *saved.nearest], k, max(0, skip), self.retriever)

    def search_notices(self, corpora: Sequence[str]) -> list[str]:
        """What limits a search of these corpora now, such as an unfinished index."""
        with self._selected(corpora) as scopes:
            return [notice.en for notice in limitations([scope.edition for scope in scopes], self.encoders)]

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
        follows: bool | None = None,
    ) -> Turn:
        """Answer and save one turn.

        `previous` is the one earlier question; `conversation` only says where the turn is filed.
        `within` limits the search to parts of the corpora. `notebook` attaches one, as advice to the model.
        `on_statement` receives each statement as soon as it has passed the checks.
        `follows` says whether the question leans on `previous`, which Atlas otherwise guesses.
        """
        contract, window = self.mode(mode), Window.of(question, previous)
        with self._selected(corpora, within, [contract]) as scopes:
            self._pace.count_question(self.owner)
            advice = None if notebook is None else self.notebook(notebook).pack(window.current)
            (evidence,) = self._gather(window, scopes, [contract.retrieval], follows)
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
                evidence = self._gather(window, scopes, [enough_for_all], follows) * len(contracts)
            else:
                evidence = self._gather(window, scopes, [mode.retrieval for mode in contracts], follows)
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
            window = Window(original.question, original.previous)
            (evidence,) = self._gather(window, scopes, [receipt.retrieval], receipt.follows)
        endpoint = self._endpoint()
        endpoint = replace(endpoint, model=receipt.model) if endpoint and receipt.model else None
        result = answer(
            receipt.mode,
            evidence,
            self.encoders,
            endpoint,
            ignore,
            receipt.notebook if self.settings.notebook else None,
        )
        repeated = record_turn(
            receipt.mode, evidence, result, created=self._clock(), conversation=original.conversation
        )
        return differences(original, repeated)

    def _gather(
        self, window: Window, scopes: Sequence[Scope], wanted: Sequence[Retrieval], follows: bool | None
    ) -> list[Evidence]:
        """One ranking serves every mode."""
        started = time.perf_counter()
        rankings = self.retriever.rank(window, scopes, follows=follows)
        gathered = [gather_evidence(window, rankings, retrieval, self.retriever) for retrieval in wanted]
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
        self.transcript.check()
        result = answer(mode, evidence, self.encoders, self._endpoint(), on_statement, advice)
        turn = record_turn(
            mode, evidence, result, created=self._clock(), conversation=conversation, comparison=comparison
        )
        self.transcript.save(turn)
        return turn


def _check_count(k: int) -> None:
    if not 1 <= k <= MAX_RESULTS:
        raise AtlasError(f"k is {k}. Ask for between 1 and {MAX_RESULTS} fragments.")


def _filed_under(conversation: str | None) -> str:
    return canonical(conversation or "") or new_id()
