"""Checking saved turns against their editions, and repeating them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from atlas.answering import Controls, answer
from atlas.api.asking import Asking
from atlas.api.planning import Planning
from atlas.dossier import Dossier
from atlas.errors import AtlasError
from atlas.library import Library, Quote
from atlas.retrieval import Window
from atlas.transcript import Replay, Transcript, Verification, differences, verify_turns
from atlas.transcript.audit import Mismatch
from atlas.turn import Turn, record_turn


class Auditing(Asking):
    def verify(self, turn: str | None = None, *, every_owner: bool = False) -> Verification:
        """Check saved quotes against the editions that they were taken from: one turn's, or all and the dossiers'."""
        home = self._home
        if turn:
            return verify_turns(home.transcript.find(turn), home.library)
        owners = sorted({*home.transcript.owners(), *home.dossiers.owners()}) if every_owner else [home.owner]
        transcripts = [replace(home, owner=owner).transcript for owner in owners]
        dossiers = [home.dossiers.open(owner, one.name) for owner in owners for one in home.dossiers.listed(owner)]
        return _verify_all(transcripts, dossiers, home.library)

    def replay(self, turn: str) -> Replay:
        """Repeat a turn from its receipt on today's editions, with its own plan. The repetition is not saved."""
        original = self._home.transcript.turn(turn)
        receipt = original.receipt
        with self._home.selected(original.corpora, original.within) as scopes:
            window = Window(original.question, original.previous)
            planning = Planning(bool(receipt.plan), receipt.plan)
            (evidence,) = self._gather(window, scopes, [receipt.retrieval], receipt.follows, planning)
        model = self._home.model
        model = replace(model, name=receipt.model) if model and receipt.model else None
        result = answer(
            receipt.mode,
            evidence,
            self._home.encoders,
            model,
            Controls(),
            receipt.notebook if self._home.settings.notebook else None,
        )
        repeated = record_turn(
            receipt.mode,
            evidence,
            result,
            created=self._home.clock(),
            conversation=original.conversation,
            plan=receipt.plan,
        )
        return differences(original, repeated)


def _verify_all(transcripts: Iterable[Transcript], dossiers: Iterable[Dossier], library: Library) -> Verification:
    """A turn or a dossier that cannot be read is a mismatch, and the rest are still checked."""
    unreadable: list[Mismatch] = []

    def turns(transcript: Transcript) -> Iterator[Turn]:
        for turn in transcript.ids():
            try:
                yield transcript.turn(turn)
            except AtlasError as error:
                unreadable.append(Mismatch(turn=turn, corpus="", ref="", problem=str(error)))

    def kept(dossier: Dossier) -> Iterator[tuple[str, str, Quote]]:
        try:
            yield from ((dossier.name, entry.id, entry.quote) for entry in dossier.entries())
        except AtlasError as error:
            unreadable.append(Mismatch(turn="", corpus="", ref="", problem=str(error), dossier=dossier.name))

    found = verify_turns(
        chain.from_iterable(map(turns, transcripts)), library, chain.from_iterable(map(kept, dossiers))
    )
    return found.model_copy(update={"mismatches": unreadable + found.mismatches})
