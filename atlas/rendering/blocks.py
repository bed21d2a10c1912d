"""What is to be shown, before it has a form. The page, the terminal and each kind of document only dress it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from atlas.library import Quote
from atlas.messages import Language, say
from atlas.rendering.layout import place
from atlas.rendering.receipt import Panel
from atlas.retrieval import TermReport
from atlas.retrieval.wordings import Change
from atlas.translation import WorkingTranslation
from corpora import Source

Style = Literal["heading", "subheading", "meta", "notice", "confidence", "warning", "finding", "statement", "note"]


@dataclass(frozen=True, slots=True)
class Book:
    title: str
    source: Source = field(default_factory=Source)


@dataclass(frozen=True, slots=True)
class Beside:
    """What stands beside a quote: its `counterparts` in a linked `book`, or a machine's translation."""

    counterparts: Sequence[Quote] = ()
    book: Book | None = None
    translation: WorkingTranslation | None = None

    def excerpts(self) -> list["Excerpt"]:
        return [Excerpt(quote, self.book or Book(quote.corpus)) for quote in self.counterparts]


LookBeside = Callable[[Quote], Beside]


def nothing_beside(_: Quote) -> Beside:
    return Beside()


@dataclass(frozen=True, slots=True)
class Text:
    """Atlas's own words, except for a model's `statement` and the user's `note`. `label` opens it.

    `kind` tells apart those of one style. In the app, it `leads_to` a quote in its book.
    """

    style: Style
    text: str
    label: str = ""
    kind: str = ""
    leads_to: Quote | None = None


@dataclass(frozen=True, slots=True)
class Excerpt:
    """One that `is_passage` stands by itself, with its place in the book; any other is cited within an answer.

    `marks` are the parts to highlight. `number` is that of a fragment, and `anchor` names the fragment that it is or
    lies in. `names_book` is for screens, since a document always does. A `remark` follows its reference.
    """

    quote: Quote
    book: Book
    marks: Sequence[Quote] = ()
    is_passage: bool = False
    number: int | None = None
    anchor: str = ""
    names_book: bool = False
    remark: str = ""

    def citation(self, language: Language) -> tuple[str, str, str]:
        """In a document: what comes before the book's title, the title, and what follows it."""
        recognised = say("turn.recognised")[language] if self.quote.recognised else ""
        after = [self.quote.ref, place(self.quote) if self.is_passage else "", self.remark, recognised]
        return f"[{self.number}] " if self.number else "", self.book.title, f", {' · '.join(filter(None, after))}"


@dataclass(frozen=True, slots=True)
class Difference:
    """Between a wording and the text of `source`."""

    changes: Sequence[Change]
    source: Excerpt


@dataclass(frozen=True, slots=True)
class Lines:
    """The way to a term's concordance. A document has none."""

    term: TermReport


@dataclass(frozen=True, slots=True)
class Grid:
    """The first row and the first column are headings. A cell is a few short texts."""

    rows: Sequence[Sequence[Sequence[Text]]]

    def cells(self) -> list[list[str]]:
        return [[", ".join(one.text for one in cell) for cell in row] for row in self.rows]


@dataclass(frozen=True, slots=True)
class Receipt:
    """For the formats that can hold what nobody reads through."""

    panels: Sequence[Panel]


@dataclass(frozen=True, slots=True)
class Group:
    """Blocks that a page sets apart or side by side, as its `kind` says. Elsewhere they follow one another."""

    kind: str
    blocks: Sequence["Block"]
    anchor: str = ""


Leaf = Text | Excerpt | Difference | Lines | Grid | Receipt
Block = Leaf | Group


def in_sequence(blocks: Iterable[Block], without: str | None = None) -> Iterator[Leaf]:
    """`without` is a kind of group to leave out."""
    for block in blocks:
        if not isinstance(block, Group):
            yield block
        elif without not in block.kind.split():
            yield from in_sequence(block.blocks, without)
