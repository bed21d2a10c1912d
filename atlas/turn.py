"""A turn, as it is returned, printed and saved. The saved form is its JSON, so fields are only ever added."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel, computed_field

from atlas.answering import Answer, PlanCall, Statement, Status, Withheld
from atlas.library import Quote
from atlas.messages import Localized, say
from atlas.retrieval import Confidence, Evidence, Fragment, Query, TermReport, Verdict, WordingReport
from corpora import Source
from modes import Mode, Retrieval


class EditionUsed(BaseModel, frozen=True):
    """`within` names the parts that the question was limited to; none means the whole corpus."""

    corpus: str
    title: str
    edition: str
    embedder: str
    within: list[str] = []
    source: Source = Source()


class Receipt(BaseModel, frozen=True):
    """What influenced a turn, beside the window, fragments and request on the turn itself.

    `retrieval` is the mode's own, except where several modes shared their fragments. `notebook` is the text that
    an attached notebook added to the request. `queries` say how each corpus read the question, and `follows` is
    the user's own word on whether it followed the previous one, if they gave it. `plan` is the call that planned
    the search, if one was made. `profile` is the name and version of the models and weights that ranked.
    `fell_back` says that the model gave nothing usable, and that the statements were made without it.
    """

    editions: list[EditionUsed]
    mode: Mode
    retrieval: Retrieval
    searched_with_previous: bool
    model: str | None
    reply: str | None
    tokens: dict[str, int]
    seconds: dict[str, float]
    not_sent: list[Localized]
    notebook: str | None = None
    queries: list[Query] = []
    follows: bool | None = None
    plan: PlanCall | None = None
    profile: str | None = None
    fell_back: bool = False


class Turn(BaseModel, frozen=True):
    """Turns made together to compare modes share a `comparison` id.

    With no evidence there is no `confidence`, and `nearest` has the closest fragments, which are not an answer.
    `confidence` is about the first passage, and `confidences` has that of each corpus that is not silent.
    """

    id: str
    conversation: str
    comparison: str | None = None
    created: datetime
    mode: str
    corpora: list[str]
    window: list[str]
    status: Status
    fragments: list[Fragment]
    statements: list[Statement]
    withheld: list[Withheld]
    request: dict[str, Any] | None
    localized_notices: list[Localized]
    silent: list[str]
    terms: list[TermReport]
    wordings: list[WordingReport]
    pairs: list[list[int]]
    receipt: Receipt
    confidence: Confidence | None = None
    nearest: list[Fragment] = []
    confidences: dict[str, Confidence] = {}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def notices(self) -> list[str]:
        return [notice.en for notice in self.localized_notices]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def wording(self) -> Verdict | None:
        """The closest that any selected corpus comes to the wording checked."""
        verdicts = {report.verdict for report in self.wordings}
        closest_first: list[Verdict] = ["exact", "altered", "absent"]
        return next((verdict for verdict in closest_first if verdict in verdicts), None)

    @property
    def question(self) -> str:
        return self.window[-1]

    @property
    def previous(self) -> str | None:
        return self.window[0] if len(self.window) > 1 else None

    @property
    def is_by_model(self) -> bool:
        return self.request is not None and not self.receipt.fell_back

    @property
    def within(self) -> dict[str, list[str]]:
        return {used.corpus: used.within for used in self.receipt.editions if used.within}

    def cited(self) -> list[Quote]:
        """Every quote that the answer shows."""
        return [
            *(quote for statement in self.statements for quote in statement.quotes),
            *(match.quote for report in self.wordings for match in report.matches),
            *(quote for report in self.wordings for quote in report.probable_source),
            *(quote for report in self.terms for quote in [report.first_use, *report.definitions]),
        ]

    def distinct_quotes(self) -> list[Quote]:
        """Each once. A turn with no statement, as when it was stopped, has only its fragments to offer."""
        quotes: Sequence[Quote] = self.cited() or self.fragments
        return list({quote.location: quote for quote in quotes}.values())

    def confidence_in(self, corpus: str) -> Confidence | None:
        """Turns that were saved without `confidences` name a doubtful corpus only in a notice."""
        names = (corpus, f"{self.edition_of(corpus).title} ({corpus})")
        is_doubtful = any(say("notice.doubtful_corpus", corpus=name) in self.localized_notices for name in names)
        return self.confidences.get(corpus) or ("doubtful" if is_doubtful else self.confidence)

    def edition_of(self, corpus: str) -> EditionUsed:
        return next(used for used in self.receipt.editions if used.corpus == corpus)

    def fragment_number(self, quote: Quote) -> int | None:
        """Counted from 1, as in the request."""
        return next((number for number, fragment in enumerate(self.fragments, 1) if fragment.overlaps(quote)), None)


@dataclass(frozen=True, slots=True)
class AskedQuestion:
    """All of a turn that the notebook may learn from: never its answer."""

    conversation: str
    created: datetime
    question: str
    status: Status
    corpora: list[str]
    silent: list[str]


def new_id() -> str:
    return secrets.token_hex(6)


def record_turn(
    mode: Mode,
    evidence: Evidence,
    answer: Answer,
    *,
    created: datetime,
    conversation: str,
    comparison: str | None = None,
    plan: PlanCall | None = None,
) -> Turn:
    receipt = Receipt(
        editions=[
            EditionUsed(
                corpus=info.name,
                title=info.title,
                edition=info.edition,
                embedder=info.embedder,
                within=evidence.within.get(info.name, []),
                source=info.source,
            )
            for info in {one.name: one for one in [*evidence.editions, *evidence.consulted]}.values()
        ],
        mode=mode,
        retrieval=evidence.retrieval,
        searched_with_previous=any(query.follows for query in evidence.queries),
        queries=evidence.queries,
        follows=evidence.follows,
        plan=plan,
        profile=evidence.profile,
        model=answer.request["model"] if answer.request else None,
        reply=answer.reply,
        fell_back=answer.fell_back,
        tokens=answer.tokens,
        seconds=({"plan": plan.seconds} if plan else {})
        | {"retrieval": round(evidence.seconds, 3), "answer": round(answer.seconds, 3)},
        notebook=answer.advice,
        not_sent=_not_sent(evidence, answer)
        if answer.request
        else [say(f"not_sent.{'beyond_plan' if plan else 'anything'}")],
    )
    return Turn(
        id=new_id(),
        conversation=conversation,
        comparison=comparison,
        created=created,
        mode=mode.name,
        corpora=[info.name for info in evidence.editions],
        window=evidence.window.questions,
        status=answer.status,
        fragments=evidence.fragments,
        statements=answer.statements,
        withheld=answer.withheld,
        request=answer.request,
        localized_notices=list(dict.fromkeys([*answer.notices, *evidence.notices])),
        silent=evidence.silent,
        terms=[report for report in evidence.terms if report.counted or "term" in mode.retrieval.lookups],
        wordings=evidence.wordings if "wording" in mode.retrieval.lookups else [],
        pairs=answer.pairs,
        receipt=receipt,
        confidence=None if answer.status == "no_evidence" else evidence.assessment.confidence,
        nearest=evidence.nearest,
        confidences={} if answer.status == "no_evidence" else evidence.assessment.corpora,
    )


def _not_sent(evidence: Evidence, answer: Answer) -> list[Localized]:
    unseen = sum(info.passages for info in evidence.editions) - len(evidence.fragments)
    items = [
        say("not_sent.questions"),
        say("not_sent.answers"),
        say("not_sent.transcript"),
        say("not_sent.passages", count=unseen),
    ]
    if answer.advice is None:
        items.append(say("not_sent.notebook"))
    if answer.unsent:
        items.append(say("not_sent.fragments", numbers=", ".join(map(str, answer.unsent))))
    return items
