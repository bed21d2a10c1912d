"""How a corpus uses a term: how often, where first, and in which defining sentences."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from atlas.encoders import Reranker
from atlas.library import Edition, Quote, Scope
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.glossary import term_pattern
from atlas.retrieval.questions import Query
from atlas.retrieval.questions.frames import QUOTED
from atlas.retrieval.questions.grammar import LANGUAGES, find, grammar_of, without
from atlas.retrieval.translation import LONGEST_TERM, own_term
from ingest import Document, sentences
from ingest.drafts import SECTION_SEPARATOR
from ingest.language import content_words

_DEFINITIONS = 5
_DEFINITION_CANDIDATES = 48
_OPENING_SENTENCES = 3


class TermReport(BaseModel, frozen=True):
    """`term` is the corpus's own word, which differs from `asked` when the languages do.

    `occurrences` counts whole words in the singular and the plural, case and accents aside.
    """

    corpus: str
    asked: str
    term: str
    occurrences: int
    first_use: Quote
    definitions: list[Quote]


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


def look_up_term(
    asked: str, query: Query, scope: Scope, nearby: Sequence[Fragment], reranker: Reranker
) -> TermReport | None:
    """`nearby` are the best fragments for the question: a translation is sought among their words."""
    edition, documents = scope.edition, scope.documents()
    term = own_term(asked, query, edition, nearby, reranker)
    pattern = term_pattern(term, edition.info.language)
    uses = [(document, found) for document in documents for found in pattern.finditer(document.text)]
    if not uses:
        return None
    return TermReport(
        corpus=edition.info.name,
        asked=asked,
        term=term,
        occurrences=len(uses),
        first_use=_sentence_at(edition, uses[0][0], uses[0][1].start()),
        definitions=_distinct([*_under_its_heading(term, scope), *_definitions(term, edition, uses, reranker)]),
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
    term: str, edition: Edition, uses: Sequence[tuple[Document, re.Match[str]]], reranker: Reranker
) -> list[Quote]:
    """Sentences built like a definition of the term, of which the reranker picks the best."""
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
    found = (_sentence_at(edition, document, use.start()) for _, document, use in shaped[:_DEFINITION_CANDIDATES])
    quotes = list({quote.text: quote for quote in found if not quote.text.endswith("?")}.values())
    scores = reranker.score(grammar.what_is.format(term=term), [quote.text for quote in quotes])
    return [quotes[index] for index in (-scores).argsort()[:_DEFINITIONS]]


def _sentence_at(edition: Edition, document: Document, offset: int) -> Quote:
    passage = edition.texts.passage(edition.texts.passages_over(document.name, offset, offset + 1)[0])
    span = next(span for span in sentences(edition.texts.text_of(passage)) if passage.start + span.end > offset)
    return edition.quote(document.name, passage.start + span.start, passage.start + span.end)
