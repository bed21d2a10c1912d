"""What is exported, whatever its format: a conversation, a dossier or a concordance as one kind of document."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from atlas.comparison import Comparison
from atlas.concordance import Concordance
from atlas.dossier import Entry, Heading
from atlas.library import CorpusInfo, Quote
from atlas.messages import Language, say
from atlas.rendering.blocks import Block, Book, Excerpt, LookBeside, Receipt, Text, nothing_beside
from atlas.rendering.receipt import receipt_panels
from atlas.rendering.turns import TurnLayout, behaviours
from atlas.turn import Turn


@dataclass(frozen=True, slots=True)
class Row:
    """A quote as a spreadsheet and a bibliography list it. `cells` are its columns beyond those of any quote."""

    quote: Quote
    book: Book
    cells: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Handout:
    """`data` is what JSON gives. A `turn` opens with its question, and any other kind with its title."""

    kind: Literal["turn", "conversation", "dossier", "concordance"]
    title: str
    language: Language
    blocks: Sequence[Block]
    rows: Sequence[Row]
    data: object
    beside: LookBeside = nothing_beside


def of_turns(turns: Sequence[Turn], language: Language, title: str | None = None) -> Handout:
    rows = [
        Row(
            quote,
            TurnLayout(language, turn).book(quote.corpus),
            {
                "question": turn.question,
                "mode": turn.mode,
                "turn": turn.id,
                "confidence": turn.confidence_in(quote.corpus) or "",
            },
        )
        for turn in turns
        for quote in turn.distinct_quotes()
    ]
    asked = [list(together) for _, together in groupby(turns, lambda turn: turn.comparison or turn.id)]
    blocks = [block for together in asked for block in _one_question(together, language)]
    question = turns[0].question if turns else ""
    is_one = len(asked) == 1 and question.startswith(title or "")
    return Handout("turn" if is_one else "conversation", title or question, language, blocks, rows, turns)


def of_dossier(name: str, headings: Sequence[Heading], entries: Sequence[Entry], language: Language) -> Handout:
    under = {title: list(own) for title, own in groupby(entries, lambda entry: entry.heading)}
    blocks: list[Block] = []
    for heading in headings:
        blocks += [Text("heading", heading.title)] * bool(heading.title)
        blocks += [block for entry in under.get(heading.title, ()) for block in entry_blocks(entry, language)]
    rows = [Row(e.quote, Book(e.book, e.source), {"heading": e.heading, "note": e.note}) for e in entries]
    return Handout("dossier", name, language, blocks, rows, entries)


def edition_remark(entry: Entry, language: Language) -> str:
    said = say("dossier.now_at", ref=entry.current.ref) if entry.current else say("dossier.older")
    return said[language] if entry.is_older else ""


def entry_blocks(entry: Entry, language: Language) -> Iterator[Block]:
    remark = edition_remark(entry, language)
    yield Excerpt(entry.quote, Book(entry.book, entry.source), is_passage=True, names_book=True, remark=remark)
    if entry.note:
        yield Text("note", entry.note, say("dossier.note_label")[language])


def of_concordance(
    found: Concordance,
    editions: Mapping[str, CorpusInfo],
    widen: Callable[[Quote, int, int], Quote],
    language: Language,
) -> Handout:
    """`widen` gives a quote with that many more characters before and after it."""
    books = {name: Book(info.title, info.source) for name, info in editions.items()}
    blocks: list[Block] = []
    for tally in found.corpora:
        total = say("concordance.total", count=tally.total)[language]
        blocks += [Text("heading", books[tally.corpus].title), Text("meta", " · ".join([total, *tally.within]))]
        blocks += [
            Excerpt(widen(line, len(line.left), len(line.right)), books[line.corpus], [line], is_passage=True)
            for line in found.lines
            if line.corpus == tally.corpus
        ]
    rows = [Row(line, books[line.corpus], {"left": line.left, "right": line.right}) for line in found.lines]
    return Handout("concordance", found.term, language, blocks, rows, found)


def _one_question(turns: list[Turn], language: Language) -> Iterator[Block]:
    """One turn, or those of a comparison."""
    yield TurnLayout(language, turns[0]).question()
    if turns[1:]:
        yield behaviours(Comparison(id=turns[0].comparison or "", turns=turns), language)
    for turn in turns:
        if turn.comparison:
            yield Text("heading", turn.receipt.mode.title[language])
        yield from TurnLayout(language, turn).body()
        yield Receipt(receipt_panels(turn, language))
