"""How a corpus uses a term: how often, where first, and in which defining sentences."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from atlas.library import Edition, Quote, Scope
from atlas.retrieval.glossary import term_pattern
from atlas.retrieval.occurrences import occurrences_of
from atlas.retrieval.own_terms import LONGEST_TERM, own_term
from atlas.retrieval.questions import Query
from atlas.retrieval.questions.frames import QUOTED
from atlas.retrieval.questions.grammar import LANGUAGES, find, grammar_of, without
from atlas.retrieval.ranking import Ranking, rank
from atlas.retrieval.retriever import Retriever
from ingest import Document, sentences
from ingest.drafts import SECTION_SEPARATOR
from ingest.language import content_words

_DEFINITIONS = 5
_DEFINITION_CANDIDATES = 48
_OPENING_SENTENCES = 3


class TermReport(BaseModel, frozen=True):
    """`term` is the corpus's own word, which differs from `asked` when the languages do.

    `occurrences` counts whole words in the singular and the plural, case and accents aside. If the term was
    `counted` at the question's request, it is the concordance's total for that very word.
    """

    corpus: str
    asked: str
    term: str
    occurrences: int
    first_use: Quote
    definitions: list[Quote]
    counted: bool = False


def term_asked_about(query: Query) -> str | None:
    """A follow-up with no term of its own asks about the previous one."""
    return _term_of(query.question, query.language) or _term_of(query.context, query.language)


def _term_of(question: str, language: str) -> str | None:
    # In quotation marks or on its own it may be any word at all: `sin`, `will`.
    if named := QUOTED.search(question) or re.fullmatch(r"(\w+)", question):
        return _as_term(named[1])
    term = question.strip("¿?¡!.: ")
    for code in LANGUAGES:
        term = without(grammar_of(code).terms.around_a_term, term)
    return _as_term(term) if content_words(term, language) else None


def _as_term(text: str) -> str | None:
    return text.strip() if re.fullmatch(r"[\w'’ -]+", text) and len(text.split()) <= LONGEST_TERM else None


def count_term(ranking: Ranking) -> list[TermReport]:
    """A name has a report for each of the book's spellings."""
    asked, edition = ranking.query.question, ranking.scope.edition
    term = own_term(asked, ranking)
    spellings, _ = edition.proper_names.spellings(term)
    reports = []
    for one in spellings if term in spellings else [term]:
        if len((found := occurrences_of(one, ranking.scope)).first):
            first_use = edition.whole_sentences(*found.index.locate(found.first[0], found.last[0]))
            reports.append(
                TermReport(
                    corpus=edition.info.name,
                    asked=asked,
                    term=one,
                    occurrences=len(found.first),
                    first_use=first_use,
                    definitions=[],
                    counted=True,
                )
            )
    return reports


def look_up_term(ranking: Ranking, retriever: Retriever) -> TermReport | None:
    if not (ranking.ranked and (asked := term_asked_about(ranking.query))):
        return None
    scope, edition, term = ranking.scope, ranking.scope.edition, own_term(asked, ranking)
    pattern = term_pattern(term, edition.info.language)
    uses = [(document, found) for document in scope.documents() for found in pattern.finditer(document.text)]
    if not uses:
        return None
    return TermReport(
        corpus=edition.info.name,
        asked=asked,
        term=term,
        occurrences=len(uses),
        first_use=edition.whole_sentences(uses[0][0].name, *uses[0][1].span()),
        definitions=_distinct([*_under_its_heading(term, scope), *_definitions(term, edition, uses, retriever)]),
    )


def _distinct(quotes: Sequence[Quote]) -> list[Quote]:
    return [quote for n, quote in enumerate(quotes) if not any(map(quote.overlaps, quotes[:n]))][:_DEFINITIONS]


def _under_its_heading(term: str, scope: Scope) -> list[Quote]:
    """The opening of each section whose heading asks what the term is, which is the book's own definition."""
    edition = scope.edition
    grammar, pattern = grammar_of(edition.info.language), term_pattern(term, edition.info.language)
    quotes = []
    for heading, number in zip(edition.headings.texts, edition.headings.first.tolist(), strict=True):
        if not pattern.search(heading) or (scope.passages is not None and number not in scope.passages):
            continue
        title = re.sub(r"^\w{1,4}\. ", "", heading.rpartition(SECTION_SEPARATOR)[2]).strip("¿? ")
        if find(grammar.cues.asks_what_it_is, title) and pattern.fullmatch(without(grammar.terms.around_a_term, title)):
            passage = edition.texts.passage(number)
            opening = sentences(edition.texts.text_of(passage))[:_OPENING_SENTENCES]
            quotes.append(edition.quote(passage.document, passage.start, passage.start + opening[-1].end))
    return quotes


def _definitions(
    term: str, edition: Edition, uses: Sequence[tuple[Document, re.Match[str]]], retriever: Retriever
) -> list[Quote]:
    """Sentences built like a definition of the term, in the order of their passages."""
    if edition.info.language not in LANGUAGES:
        return []
    grammar = grammar_of(edition.info.language).terms
    shaped = []
    for document, use in uses:
        before, after = document.text[max(0, use.start() - 40) : use.start()], document.text[use.end() : use.end() + 40]
        is_subject = re.search(rf"(?:^|[.!?:;“\n\0]\s*)(?:{grammar.article}\s)?$", before, re.IGNORECASE)
        if is_subject and re.match(rf" {grammar.defining_verb} ", after, re.IGNORECASE):
            # "X is the..." defines more often than "X is always...".
            shaped.append((not re.match(rf" {grammar.defining_verb} {grammar.article} ", after), document, use))
        elif re.search(rf" {grammar.naming_verb} (?:{grammar.article} )?$", before, re.IGNORECASE) and not re.match(
            r"[ -]\w", after
        ):
            shaped.append((False, document, use))
    shaped.sort(key=lambda found: found[0])
    found = (
        edition.whole_sentences(document.name, *use.span()) for _, document, use in shaped[:_DEFINITION_CANDIDATES]
    )
    quotes = {quote.text: quote for quote in found if not quote.text.endswith("?")}.values()
    defining = {edition.texts.passages_over(one.document, one.start, one.end)[0]: one for one in reversed(quotes)}
    question = grammar.what_is.format(term=term)
    query = Query(corpus=edition.info.name, language=edition.info.language, question=question, texts=[question])
    return [defining[one.passage] for one in rank(query, retriever.searcher(Scope(edition).among(defining))).ranked]
