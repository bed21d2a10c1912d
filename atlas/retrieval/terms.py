"""How a corpus uses a term: how often, where first, and in which defining sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from atlas.encoders import Embedder, Reranker
from atlas.library import Edition, Quote
from atlas.library.search_keys import fold_accents
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.questions import GRAMMAR, is_function_word, question_language
from ingest import Document, sentences

_LONGEST_TERM = 5
_DEFINITIONS = 5
_DEFINITION_CANDIDATES = 48
_TRANSLATION_CANDIDATES = 250
_SAME_MEANING = 0.75
_ACCENTED = {"a": "aáàâä", "e": "eéèêë", "i": "iíìîï", "o": "oóòôö", "u": "uúùûü", "c": "cç"}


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
    return term.strip() if re.search(r"\w", term) and len(term.split()) <= _LONGEST_TERM else None


def look_up_term(asked: str, question: str, edition: Edition, nearby: Sequence[Fragment]) -> TermReport | None:
    """`nearby` are the best fragments for the question: a translation is sought among their words."""
    documents = edition.texts.documents()
    term: str | None = asked
    foreign = question_language(question) != edition.info.language
    if foreign and nearby and not any(_term_pattern(asked).search(fragment.text) for fragment in nearby):
        term = _translated(asked, edition, nearby)
    if term is None:
        return None
    pattern = _term_pattern(term)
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


def _term_pattern(term: str) -> re.Pattern[str]:
    def spelled(letters: str) -> str:
        return "".join(f"[{_ACCENTED[c]}]" if c in _ACCENTED else re.escape(c) for c in letters)

    def singular_or_plural(word: str) -> str:
        forms = {word, word + "s", word + "es"} if len(word) > 2 else {word}
        if len(word) > 4 and re.search("[^su]s$", word):
            forms |= {word[:-1], re.sub("(?<=on|or|ad)es$", "", word), re.sub("ies$", "y", word)}
        forms.add(re.sub("(?<=[^aeiou])y$", "ies", word))
        return f"(?:{'|'.join(map(spelled, sorted(forms, reverse=True)))})"

    parts = re.findall(r"\w+", fold_accents(term))
    return re.compile(r"\b" + r"\W{1,3}".join(map(singular_or_plural, parts)) + r"\b", re.IGNORECASE)


def _translated(asked: str, edition: Edition, nearby: Sequence[Fragment]) -> str | None:
    language = edition.info.language
    length = sum(not is_function_word(word, question_language(asked)) for word in asked.lower().split()) or 1
    phrases = Counter(phrase for fragment in nearby for phrase in _phrases(fragment.text, language, length))
    candidates = [phrase for phrase, _ in phrases.most_common(_TRANSLATION_CANDIDATES)]
    if not candidates:
        return None
    embedder = Embedder(edition.info.embedder)
    cosines = embedder.embed_passages(candidates) @ embedder.embed_question(asked)
    return candidates[int(cosines.argmax())] if cosines.max() >= _SAME_MEANING else None


def _phrases(text: str, language: str, length: int) -> Iterator[str]:
    """Runs of `length` content words, with any function words between them."""
    for clause in re.split(r"[^\w\s-]", text):
        words = clause.split()
        content = [index for index, word in enumerate(words) if not is_function_word(word.lower(), language)]
        for first, last in zip(content, content[length - 1 :], strict=False):
            if last - first < _LONGEST_TERM:
                yield " ".join(word.lower() if word.isupper() else word for word in words[first : last + 1])


def _definitions(term: str, edition: Edition, uses: Sequence[tuple[Document, re.Match[str]]]) -> list[Quote]:
    """Sentences built like a definition of the term, of which the reranker picks the best."""
    grammar = GRAMMAR.get(edition.info.language)
    if grammar is None:
        return []
    shaped = []
    for document, use in uses:
        before, after = document.text[max(0, use.start() - 40) : use.start()], document.text[use.end() : use.end() + 40]
        is_subject = re.search(rf"(?:^|[.!?:;“\n]\s*)(?:{grammar.article}\s)?$", before, re.IGNORECASE)
        if is_subject and re.match(rf" {grammar.defining_verb} ", after, re.IGNORECASE):
            # "X is the..." defines more often than "X is always...".
            shaped.append((not re.match(rf" {grammar.defining_verb} {grammar.article} ", after), document, use))
        elif re.search(rf"\b{grammar.naming_verb} (?:{grammar.article} )?$", before, re.IGNORECASE):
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
