"""A turn, laid out once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from atlas.answering import Statement
from atlas.comparison import Comparison, cited_sentences
from atlas.library import Quote
from atlas.messages import Language, Localized, say
from atlas.rendering.blocks import Block, Book, Difference, Excerpt, Grid, Group, Lines, Style, Text
from atlas.rendering.layout import plan_line, query_line
from atlas.retrieval import Fragment, TermReport, WordingReport
from atlas.turn import Turn
from modes import Operation

_SET_APART = ("agreement", "difference", "inference")


@dataclass(frozen=True, slots=True)
class Quotes:
    """Statements and passages before there is a turn, as while a model writes. A book goes by its corpus's name."""

    language: Language

    def statement(self, statement: Statement) -> Group:
        blocks: list[Block] = [Text("warning", doubt[self.language]) for doubt in statement.doubts]
        if statement.operation != "quote":
            blocks.insert(0, Text("statement", statement.text, self._say(f"operation.{statement.operation}")))
        quotes = list(map(self.excerpt, statement.quotes))
        if len(corpora := self._in_order(quote.corpus for quote in statement.quotes)) > 1:
            sides: list[list[Block]] = [
                [Text("meta", self.book(corpus).title), *(one for one in quotes if one.quote.corpus == corpus)]
                for corpus in corpora
            ]
            blocks.append(Group("sides", [Group("side", side) for side in sides]))
        else:
            blocks += quotes
        return Group(f"statement {statement.operation}{' weak' * statement.weak}", blocks)

    def excerpt(self, quote: Quote) -> Excerpt:
        return Excerpt(quote, self.book(quote.corpus))

    def passage(self, fragment: Fragment, marks: Sequence[Quote], number: int | None = None) -> Iterator[Block]:
        yield replace(self.excerpt(fragment), marks=marks, is_passage=True, number=number)
        if ref := fragment.list_goes_on_at:
            yield Text("meta", self._say("turn.list_goes_on", ref=ref), kind="goes-on", leads_to=fragment)

    def book(self, corpus: str) -> Book:
        return Book(corpus)

    def _in_order(self, corpora: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(corpora))

    def _say(self, key: str, /, **values: object) -> str:
        return say(key, **values)[self.language]

    def _texts(self, style: Style, *said: Localized | None, kind: str = "") -> list[Block]:
        return [Text(style, one[self.language], kind=kind) for one in said if one]


@dataclass(frozen=True, slots=True)
class TurnLayout(Quotes):
    turn: Turn

    def question(self) -> Group:
        """With what was asked of which books, and how it was understood."""
        turn = self.turn
        mode = [] if turn.comparison else [turn.receipt.mode.title[self.language]]
        books = [self.book(corpus).title for corpus in turn.corpora]
        facts = " · ".join([*mode, *books, f"{turn.created.astimezone():%Y-%m-%d %H:%M}"])
        return Group(
            "question", [Text("heading", turn.question), Text("meta", facts), *self.query()], f"turn-{turn.id}"
        )

    def query(self) -> list[Block]:
        turn = self.turn
        searched = query_line(turn.receipt.queries, has_previous=bool(turn.previous))
        is_told = not turn.previous or (searched and turn.receipt.searched_with_previous)
        return [
            *([] if is_told else [Text("meta", f"{self._say('turn.after')} {turn.previous}")]),
            *self._texts("meta", searched, kind="reading"),
            *self._texts("meta", plan_line(turn.receipt.queries), kind="plan"),
        ]

    def body(self) -> Iterator[Block]:
        turn = self.turn
        if confidence := turn.confidence:
            meaning, word = self._say(f"confidence.{confidence}_means"), self._say(f"confidence.{confidence}")
            yield Text("confidence", meaning, word, confidence)
        for number, notice in enumerate(turn.localized_notices):
            yield Text("notice", notice[self.language], kind="answered" if number else turn.status)
        if counts := [self._term(report) for report in turn.terms if report.counted]:
            yield Group("answer", counts)
        if not self._is_only_marks():
            yield Group("answer", list(self._answer()))
            yield from self._texts("subheading", say("turn.fragments") if turn.fragments else None)
        if turn.fragments:
            yield Group("fragments", list(self._pairs() if turn.pairs else self._fragments(range(len(turn.fragments)))))
        if turn.nearest:
            yield self.others(turn.nearest, is_nearest=True)

    def others(self, fragments: Sequence[Fragment], *, is_nearest: bool) -> Group:
        """Those that are no part of the answer: the nearest ones, or those further down the ranking."""
        kind = "nearest" if is_nearest else "further"
        passages = (block for one in fragments for block in self.passage(one, [] if is_nearest else one.best_quotes()))
        return Group(f"others {kind}", [Text("subheading", self._say(f"turn.{kind}")), *passages])

    def excerpt(self, quote: Quote) -> Excerpt:
        number = self.turn.fragment_number(quote)
        anchor = f"fragment-{self.turn.id}-{number}" if number else ""
        return Excerpt(quote, self.book(quote.corpus), anchor=anchor, names_book=len(self.turn.corpora) > 1)

    def book(self, corpus: str) -> Book:
        used = self.turn.edition_of(corpus)
        return Book(used.title, used.source)

    def _in_order(self, corpora: Iterable[str]) -> list[str]:
        """That of their best fragments, with the silent ones last."""
        wanted = list(corpora)
        return [one for one in dict.fromkeys([*(f.corpus for f in self.turn.fragments), *wanted]) if one in wanted]

    def _is_only_marks(self) -> bool:
        """Whether the answer is the fragments themselves, so that listing its quotes would repeat them."""
        turn = self.turn
        marks = not turn.is_by_model and turn.receipt.mode.presentation.without_model in {"passages", "pairs"}
        return marks and all(report.counted for report in turn.terms) and not turn.wordings

    def _answer(self) -> Iterator[Block]:
        """Each corpus speaks under its own heading; then what sets them against each other; then any reasoning."""
        turn = self.turn
        side_by_side = turn.receipt.mode.presentation.layout == "side_by_side"
        sides = []
        for corpus in self._in_order(turn.corpora):
            own = list(self._said_by(corpus))
            if side_by_side and turn.fragments and corpus in turn.silent:
                own.append(Text("notice", self._say("turn.silent"), kind="silent"))
            if own:
                sides.append(
                    Group("side", [Text("subheading", self.book(corpus).title)] * (len(turn.corpora) > 1) + own)
                )
        yield Group("sides" if side_by_side else "in-turn", sides)
        for operation in _SET_APART:
            if statements := [self.statement(one) for one in turn.statements if one.operation == operation]:
                yield Text("subheading", self._say(f"turn.{operation}"))
                yield from statements

    def _said_by(self, corpus: str) -> Iterator[Block]:
        turn = self.turn
        wordings = [report for report in turn.wordings if report.corpus == corpus]
        yield from map(self._wording, wordings)
        # With no model, the statement would repeat the text that the difference shows.
        if turn.is_by_model or all(report.verdict != "altered" for report in wordings):
            own = (one for one in turn.statements if one.operation not in _SET_APART and one.quotes[0].corpus == corpus)
            yield from map(self.statement, own)
        yield from (self._term(report) for report in turn.terms if report.corpus == corpus and not report.counted)

    def _term(self, report: TermReport) -> Group:
        key = ("term.total" if report.counted else "term.count") + ("_translated" * (report.term != report.asked))
        summary = self._say(key, asked=report.asked, term=report.term, count=report.occurrences)
        book = self.book(report.corpus).title if report.counted and len(self.turn.corpora) > 1 else ""
        first = [] if report.counted else [*self._texts("meta", say("term.first_use")), self.excerpt(report.first_use)]
        return Group("finding", [Text("finding", summary, book), Lines(report), *first])

    def _wording(self, report: WordingReport) -> Group:
        verdict = "rendered" if report.verdict == "absent" and report.probable_source else report.verdict
        counts = {"count": report.occurrences, "shown": len(report.matches)}
        blocks: list[Block] = [Text("finding", self._say(f"wording.{verdict}", wording=report.checked, **counts))]
        if report.verdict == "altered":
            blocks += [Difference(match.diff, self.excerpt(match.quote)) for match in report.matches]
        if self.turn.is_by_model or report.checked_in:
            blocks += [self.excerpt(match.quote) for match in report.matches]
        if report.probable_source:
            blocks += self._texts("meta", say("wording.original" if report.matches else "wording.probable_source"))
            blocks += map(self.excerpt, report.probable_source)
        return Group(f"finding {report.verdict}", blocks)

    def _fragments(self, indexes: Iterable[int]) -> Iterator[Block]:
        cited = self.turn.cited()
        for index in indexes:
            yield from self.passage(self.turn.fragments[index], cited, index + 1)

    def _pairs(self) -> Iterator[Block]:
        turn = self.turn
        for row, numbers in enumerate(turn.pairs, 1):
            sides = []
            for corpus in self._in_order(turn.corpora):
                own = list(self._fragments(n - 1 for n in numbers if turn.fragments[n - 1].corpus == corpus))
                if row == 1 and corpus in turn.silent:
                    own.append(Text("notice", self._say("turn.silent"), self.book(corpus).title, "silent"))
                sides.append(Group("side", own))
            yield Text("subheading", self._say("turn.pair", number=row) if numbers[1:] else self._say("turn.unpaired"))
            yield Group("sides pair", sides)


def behaviours(comparison: Comparison, language: Language) -> Group:
    """What each mode did with the question."""

    def cell(key: str) -> list[Text]:
        return [Text("meta", say(key)[language])]

    def counted(operations: Mapping[str, int]) -> list[Text]:
        named = {name: say(f"operation_name.{name}")[language] for name in get_args(Operation)}
        return [Text("meta", f"{named.get(name, name)} ×{count}") for name, count in operations.items()]

    turns, nothing = comparison.turns, [Text("meta", "–")]
    cited = [[Text("meta", number, leads_to=quote) for number, quote in cited_sentences(t).items()] for t in turns]
    rows = [
        [[], *([Text("meta", turn.receipt.mode.title[language])] for turn in turns)],
        [cell("compare.status"), *(cell(f"status.{turn.status}") for turn in turns)],
        [cell("compare.used"), *(counted(one.used) or nothing for one in comparison.behaviours)],
        [cell("compare.withheld"), *(counted(one.withheld) or nothing for one in comparison.behaviours)],
        [cell("compare.cited"), *(own or nothing for own in cited)],
    ]
    notes = ("compare.same" if comparison.same_fragments else "compare.own", "compare.numbers")
    return Group("behaviours", [Grid(rows), Text("meta", " ".join(say(key)[language] for key in notes))])
