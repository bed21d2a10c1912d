"""«¿Cómo interpreta el Curso Juan 3:16?» asks one book about a place of another. What quotes that place answers it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from atlas.library import CorpusInfo, Edition, Quote, Scope, WideReferenceError
from atlas.messages import Localized, say
from atlas.parallel import Links
from atlas.quotations.finding import find_quotations
from atlas.quotations.quotation import Quotation
from atlas.quotations.stems import WORDS
from atlas.retrieval import Ranking, Retriever
from atlas.retrieval.questions.parts import find_parts
from atlas.retrieval.questions.verses import cites_a_verse
from atlas.retrieval.ranking import Ranked
from ingest.language import fold_accents, language_of, words
from ingest.progress import ignore

# A longer place is a subject, which the ranking is for.
_MOST_WORDS = 400
_ASKING = frozenset(WORDS["asking"].split())


@dataclass(slots=True)
class Answers:
    """The rankings, with quotations in place of those that they answer. `consulted` were not selected."""

    rankings: list[Ranking]
    notices: list[Localized] = field(default_factory=list)
    consulted: list[CorpusInfo] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Cited:
    edition: Edition
    quotes: list[Quote]


def answered_by_quotations(
    question: str, rankings: Sequence[Ranking], scopes: Sequence[Scope], retriever: Retriever, *, compares: bool
) -> Answers:
    answers, links = Answers(list(rankings)), retriever.links
    selected = {one.query.corpus: cited for one in rankings if (cited := _cited(one.scope.edition, one.query.places))}
    is_placed = any(one.query.places or one.query.missing for one in rankings)
    if not links or not (sources := list(selected.values()) if is_placed else _cited_elsewhere(question, links)):
        return answers
    is_asked = not _ASKING.isdisjoint(map(fold_accents, words(question)))
    has_a_name = any(one.query.is_named for one in rankings)
    for at, (ranking, scope) in enumerate(zip(rankings, scopes, strict=True)):
        info, own = scope.edition.info, selected.get(ranking.query.corpus)
        is_addressed = ranking.query.is_named or (is_asked and not has_a_name)
        found: list[Quotation] = []
        source = own or min(sources, key=lambda one: one.edition.info.language != info.language)
        if (is_asked and is_addressed) if own else (is_addressed or compares or not selected):
            each = (find_quotations(one, source.edition, scope.edition, links, ignore) for one in source.quotes)
            found = sorted((q for some in each for q in some if scope.holds(q.quote)), key=lambda one: -one.score)
        if found:
            answers.rankings[at] = _ranking(ranking, scope, own.quotes if own else [], found, retriever)
            refs = "; ".join(quote.ref for quote in source.quotes)
            answers.notices.append(
                say("quotations.answers", ref=refs, source=source.edition.info.name, corpus=info.name)
            )
            answers.consulted += [] if selected else [source.edition.info]
    for at, (ranking, scope) in enumerate(zip(rankings, scopes, strict=True)):
        # The place itself is shown too, whatever else the question asks.
        if (
            answers.notices
            and answers.rankings[at] is ranking
            and ranking.query.corpus in selected
            and not ranking.answered_in
        ):
            answers.rankings[at] = _ranking(ranking, scope, selected[ranking.query.corpus].quotes, [], retriever)
    return answers


def _cited(edition: Edition, refs: Sequence[str]) -> _Cited | None:
    try:
        quotes = [quote for ref in refs for quote in edition.show_each(ref)]
    except WideReferenceError:
        return None
    return _Cited(edition, quotes) if 0 < sum(len(quote.text.split()) for quote in quotes) <= _MOST_WORDS else None


def _cited_elsewhere(question: str, links: Links) -> list[_Cited]:
    """A verse is the same in any Bible, so one that is installed need not be selected."""
    editions = links.library.all_published() if cites_a_verse(question) else ()
    scriptures = (edition for edition in editions if edition.references.scripture.books)
    return [
        cited for one in scriptures if (cited := _cited(one, find_parts(question, language_of(question), one).refs))
    ]


def _ranking(
    ranking: Ranking, scope: Scope, places: list[Quote], found: list[Quotation], retriever: Retriever
) -> Ranking:
    """An echo is never firm. The query is now for the words that were repeated, so their sentences get marked."""
    doubtful = retriever.profile.weights.firm_chance / 2
    ordered = sorted(found, key=lambda one: one.kind == "echo")
    chances = [
        *((one, 1.0) for one in places),
        *((one.quote, doubtful if one.kind == "echo" else 1) for one in ordered),
    ]
    ranked: dict[int, Ranked] = {}
    for quote, chance in chances:
        for number in scope.edition.texts.passages_over(quote.document, quote.start, quote.end):
            ranked.setdefault(number, Ranked(number, chance))
    texts = [found[0].quote.text] if found else ranking.query.texts
    return Ranking(ranking.query.model_copy(update={"texts": texts}), scope).led_by(list(ranked.values()))
