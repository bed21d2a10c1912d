"""From a quote to the places of a corpus that repeat it, through a linked copy where their languages differ."""

from collections.abc import Iterator
from math import exp

from atlas.errors import AtlasError
from atlas.library import Edition, Quote
from atlas.messages import say
from atlas.parallel import Alignment, Links
from atlas.quotations.counterparts import CounterpartClauses
from atlas.quotations.matching import Match, matches
from atlas.quotations.quotation import Quotation
from atlas.quotations.runs import Run
from atlas.quotations.stems import stems_of
from ingest import Progress, sentences

MOST_WORDS = 5000
_WORDS_AT_A_TIME = 50
# A copy of only a part of a book would miss the rest in silence.
_NEARLY_ALL = 0.9


def find_quotations(quote: Quote, own: Edition, edition: Edition, links: Links, progress: Progress) -> list[Quotation]:
    """The best first. `own` is the quote's edition, and `edition` is searched."""
    if (count := len(quote.text.split())) > MOST_WORDS:
        raise AtlasError(say("quotations.too_long", ref=quote.ref, count=count, most=MOST_WORDS))
    ours, theirs = _copies(quote, own, edition, links)
    if ours:
        copy, back = ours.other(own.info.name), CounterpartClauses(ours)
        found = [
            one.model_copy(update={"source": source, "through": one.source, "shared": _through(one, "source")})
            for counterpart in ours.counterparts(quote)
            for one in _in_one_step(counterpart, copy, edition, progress)
            if (source := back.of(one.source)) and (source := _inside(source, quote, own))
        ]
    elif theirs:
        back = CounterpartClauses(theirs)
        found = [
            one.model_copy(
                update={
                    "quote": there,
                    "context": edition.whole_sentences(there.document, there.start, there.end),
                    "through": one.quote,
                    "shared": _through(one, "quote"),
                }
            )
            for one in _in_one_step(quote, own, theirs.other(edition.info.name), progress)
            if (there := back.of(one.quote))
        ]
    else:
        found = _in_one_step(quote, own, edition, progress)
    return sorted(found, key=lambda one: -one.score)


def goes_by_word_list(quote: Quote, own: Edition, edition: Edition, links: Links) -> bool:
    return own.info.language != edition.info.language and not any(_copies(quote, own, edition, links))


def _copies(quote: Quote, own: Edition, edition: Edition, links: Links) -> tuple[Alignment | None, Alignment | None]:
    """Between languages, the link of the quote's book if it has the quote, or else that of the book searched."""
    if own.info.language == edition.info.language:
        return None, None
    if (ours := _copy(own, edition.info.language, links)) and ours.counterparts(quote):
        return ours, None
    theirs = _copy(edition, own.info.language, links)
    return None, theirs if theirs and theirs.covered(edition.info.name) >= _NEARLY_ALL else None


def _in_one_step(quote: Quote, own: Edition, edition: Edition, progress: Progress) -> list[Quotation]:
    stems_of(own, progress)
    stems_of(edition, progress)
    pieces, found = list(_pieces(quote, own)), list[Quotation]()
    for done, piece in enumerate(pieces):
        progress("Comparing", done, len(pieces))
        found += map(_quotation, matches(piece, edition))
    kept: list[Quotation] = []
    for one in sorted(found, key=lambda one: -one.score):
        is_itself = one.quote.corpus == quote.corpus and not set(one.quote.refs).isdisjoint(quote.refs)
        if not is_itself and not any(one.quote.overlaps(other.quote) for other in kept):
            kept.append(one)
    return kept


def _pieces(quote: Quote, edition: Edition) -> Iterator[Run]:
    """As many whole sentences of one paragraph as fit. Only a far longer sentence is cut."""
    index, whole = edition.word_index, Run.of(quote, edition)
    start = stop = whole.start
    for span in sentences(quote.text):
        sentence = index.between(quote.document, quote.start + span.start, quote.start + span.end)
        for first in range(sentence.start, sentence.stop, 2 * _WORDS_AT_A_TIME):
            last = min(sentence.stop, first + 2 * _WORDS_AT_A_TIME)
            if start < stop and (last - start > _WORDS_AT_A_TIME or index.paragraphs[first] != index.paragraphs[start]):
                yield Run(edition, start, stop)
                start = first
            stop = last
    if start < stop:
        yield Run(edition, start, stop)


def _quotation(match: Match) -> Quotation:
    edition, quote, (ours, theirs) = match.theirs.edition, match.theirs.quote(), match.shared()
    # Within one book the source of a saying is among the earlier places, so those go first.
    lateness = match.theirs.start / len(stems_of(edition)) if edition is match.ours.edition else 0
    return Quotation(
        quote=quote,
        source=match.ours.quote(),
        kind=match.kind,
        score=round(match.score * exp(-lateness), 1),
        context=edition.whole_sentences(quote.document, quote.start, quote.end),
        shared={"source": ours, "quote": theirs},
    )


def _copy(edition: Edition, language: str, links: Links) -> Alignment | None:
    """Its alignment with a linked copy in that language."""
    copies = (links.library.published(name) for name in links.partners(edition.info.name))
    copy = next((one for one in copies if one.info.language == language and one.has_vectors), None)
    return links.between(edition.info.name, copy.info.name) if copy and edition.has_vectors else None


def _inside(part: Quote, whole: Quote, edition: Edition) -> Quote | None:
    """A counterpart is whole paragraphs, and the quote that was given may be less."""
    if not part.overlaps(whole):
        return None
    return edition.quote(whole.document, max(part.start, whole.start), min(part.end, whole.end))


def _through(quotation: Quotation, side: str) -> dict[str, object]:
    return {"through" if own == side else own: spans for own, spans in quotation.shared.items()}
