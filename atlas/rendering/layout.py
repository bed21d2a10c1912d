"""What every presentation of a turn says alike."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from atlas.library import Quote
from atlas.retrieval import TermReport, WordingReport
from atlas.turn import Turn
from atlas.wording import Language, Localized, say
from ingest.drafts import SECTION_SEPARATOR


def place(quote: Quote) -> str:
    """The document's title and the section, unless the reference already gives them."""
    parts = [quote.title, *quote.section.split(SECTION_SEPARATOR)]
    return SECTION_SEPARATOR.join(dict.fromkeys(part for part in parts if part and part not in quote.ref))


def with_reference(quote: Quote, corpus_title: str) -> str:
    """As it is copied, to be pasted into one's own writing."""
    return f"“{quote.text}” ({corpus_title}, {quote.ref})"


def figure(value: float, language: Language, decimals: int = 0) -> str:
    english = f"{value:,.{decimals}f}"
    return english if language == "en" else english.translate(str.maketrans(",.", "\u202f,"))


def receipt_panels(turn: Turn) -> list[str]:
    """Each is a macro of `receipt.html`."""
    attached = ["notebook"] if turn.receipt.notebook else []
    return ["window", "corpora", "scores", "mode", *attached, "request", "reply", "cost", "not_sent"]


def is_only_marks(turn: Turn) -> bool:
    """Whether the answer is the fragments themselves, so that listing its quotes would repeat them."""
    marks = turn.request is None and turn.receipt.mode.presentation.without_model in {"passages", "pairs"}
    return marks and not turn.terms and not turn.wordings


def marked_runs(fragment: Quote, cited: Iterable[Quote]) -> Iterator[tuple[str, bool]]:
    """The fragment's text in runs, each with whether it is cited."""
    marked = {
        offset
        for quote in cited
        if fragment.overlaps(quote)
        for offset in range(max(quote.start, fragment.start), min(quote.end, fragment.end))
    }
    for is_marked, run in groupby(enumerate(fragment.text, fragment.start), key=lambda pair: pair[0] in marked):
        yield "".join(character for _, character in run), is_marked


def term_summary(report: TermReport) -> Localized:
    key = "term.count" if report.term == report.asked else "term.translated"
    return say(key, asked=report.asked, term=report.term, count=report.occurrences)


def wording_summary(report: WordingReport) -> Localized:
    return say(f"wording.{report.verdict}", wording=report.checked, count=report.occurrences, shown=len(report.matches))
