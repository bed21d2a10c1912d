"""How a corpus uses a term: how often, where first, and in which defining sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import BaseModel

from atlas.encoders import Embedder, Reranker
from atlas.library import Edition, Quote, Scope
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.glossary import term_pattern, with_own_terms
from atlas.retrieval.questions import GRAMMAR, content_words, is_function_word, question_language
from ingest import Document, sentences

_LONGEST_TERM = 5
_DEFINITIONS = 5
_DEFINITION_CANDIDATES = 48
_TRANSLATION_CANDIDATES = 250
_SAME_MEANING = 0.75
_NEARLY_AS_CLOSE = 0.08
_USAGE_WEIGHT = 0.02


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


def term_asked_about(question: str) -> str | None:
    if quoted := re.search(r'["“«]([^"”»]*\w[^"”»]*)["”»]', question):
        term = quoted[1]
    else:
        term = question.strip("¿?¡!.: ")
        for grammar in GRAMMAR.values():
            term = re.sub(grammar.around_a_term, "", term, flags=re.IGNORECASE)
    is_a_term = re.fullmatch(r"[\w'’ -]+", term) and content_words(term) and len(term.split()) <= _LONGEST_TERM
    return term.strip() if is_a_term else None


def look_up_term(asked: str, question: str, scope: Scope, nearby: Sequence[Fragment]) -> TermReport | None:
    """`nearby` are the best fragments for the question: a translation is sought among their words."""
    edition, documents = scope.edition, scope.documents()
    term: str | None = with_own_terms(asked, edition.info.glossary)
    asked_in = question_language(question)
    foreign = asked_in != edition.info.language
    if (
        term == asked
        and foreign
        and nearby
        and not any(term_pattern(asked).search(fragment.text) for fragment in nearby)
    ):
        term = _translated(asked, asked_in, edition, nearby)
    if term is None:
        return None
    pattern = term_pattern(term)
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


def _translated(asked: str, asked_in: str, edition: Edition, nearby: Sequence[Fragment]) -> str | None:
    language = edition.info.language
    length = sum(not is_function_word(word, asked_in) for word in asked.lower().split()) or 1
    texts = (f"{fragment.title}. {fragment.section}. {fragment.text}" for fragment in nearby)
    uses = Counter(phrase for text in texts for phrase in _phrases(text, language, length))
    candidates = [phrase for phrase, _ in uses.most_common(_TRANSLATION_CANDIDATES)]
    if not candidates:
        return None
    embedder = Embedder(edition.info.embedder)
    cosines = embedder.embed_passages(candidates) @ embedder.embed_question(asked)
    close = [
        phrase
        for phrase, cosine in zip(candidates, cosines, strict=True)
        if cosine >= max(_SAME_MEANING, cosines.max() - _NEARLY_AS_CLOSE)
    ]
    if not close:
        return None
    # Inside "What is ...?" a noun beats its verb; among equals, the word that the text prefers wins.
    framed = [GRAMMAR.get(language, GRAMMAR["en"]).what_is.format(term=phrase) for phrase in close]
    fit = embedder.embed_passages(framed) @ embedder.embed_question(GRAMMAR[asked_in].what_is.format(term=asked))
    term = close[int((fit + _USAGE_WEIGHT * np.log([uses[phrase] for phrase in close])).argmax())]
    singular = term.removesuffix("s")
    return singular if singular in uses and not asked.endswith("s") else term


def _phrases(text: str, language: str, length: int) -> Iterator[str]:
    """Runs of `length` content words, with any function words between them."""
    for clause in re.split(r"[^\w\s-]", text):
        words = clause.lower().split()
        content = [index for index, word in enumerate(words) if not is_function_word(word, language)]
        for first, last in zip(content, content[length - 1 :], strict=False):
            if last - first < _LONGEST_TERM:
                yield " ".join(words[first : last + 1])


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
