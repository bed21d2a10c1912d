"""How a corpus uses a term: how often, where first, and in which defining sentences."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from atlas.encoders import Reranker
from atlas.library import Edition, Quote, Scope
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.glossary import term_pattern
from atlas.retrieval.questions import GRAMMAR, content_words, question_language
from atlas.retrieval.translation import LONGEST_TERM, own_term
from ingest import Document, sentences

_DEFINITIONS = 5
_DEFINITION_CANDIDATES = 48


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


def named_term(question: str) -> str | None:
    """A term in quotation marks, or a word on its own. It may be any word at all: `sin`, `will`."""
    found = re.search(r'["“«]([^"”»]*\w[^"”»]*)["”»]', question) or re.fullmatch(r"(\w+)", question)
    return _as_term(found[1]) if found else None


def term_asked_about(question: str) -> str | None:
    term = question.strip("¿?¡!.: ")
    for grammar in GRAMMAR.values():
        term = re.sub(grammar.around_a_term, "", term, flags=re.IGNORECASE)
    return named_term(question) or (_as_term(term) if content_words(term, question_language(question)) else None)


def _as_term(text: str) -> str | None:
    return text.strip() if re.fullmatch(r"[\w'’ -]+", text) and len(text.split()) <= LONGEST_TERM else None


def look_up_term(asked: str, question: str, scope: Scope, nearby: Sequence[Fragment]) -> TermReport | None:
    """`nearby` are the best fragments for the question: a translation is sought among their words."""
    edition, documents = scope.edition, scope.documents()
    term = own_term(asked, question, edition, nearby)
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
        definitions=_definitions(term, edition, uses),
    )


def _definitions(term: str, edition: Edition, uses: Sequence[tuple[Document, re.Match[str]]]) -> list[Quote]:
    """Sentences built like a definition of the term, of which the reranker picks the best."""
    grammar = GRAMMAR.get(edition.info.language)
    if grammar is None:
        return []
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
    if not quotes:
        return []
    scores = Reranker().score(grammar.what_is.format(term=term), [quote.text for quote in quotes])
    return [quotes[index] for index in (-scores).argsort()[:_DEFINITIONS]]


def _sentence_at(edition: Edition, document: Document, offset: int) -> Quote:
    passage = edition.texts.passage(edition.texts.passages_over(document.name, offset, offset + 1)[0])
    span = next(span for span in sentences(edition.texts.text_of(passage)) if passage.start + span.end > offset)
    return edition.quote(document.name, passage.start + span.start, passage.start + span.end)
