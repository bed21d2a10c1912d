"""The corpus's own word for a term that was asked about in another language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from atlas.encoders import Embedder, Reranker
from atlas.library import Edition
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.glossary import term_pattern, with_own_terms
from atlas.retrieval.questions import GRAMMAR, is_function_word, question_language

LONGEST_TERM = 5
_FROM_FRAGMENTS, _FROM_VOCABULARY = 250, 25
_SAME_MEANING = 0.75
_NEARLY_AS_CLOSE = 0.15
_SAME_QUESTION = 0.8
# Beside the cosine of the two questions: the reranker's logit, and the logarithms of the uses nearby and in all.
_RERANKER_WEIGHT, _NEARBY_WEIGHT, _USAGE_WEIGHT = 0.01, 0.024, 0.034


def own_term(asked: str, question: str, edition: Edition, nearby: Sequence[Fragment]) -> str:
    """The glossary's word, or else a translation, or else the term as it was asked."""
    language = edition.info.language
    # A glossary may tell a noun from its other uses by the article: el mal.
    for typed in (asked, _with_article(asked, question)):
        if (glossed := with_own_terms(typed, edition.info.glossary)) != typed:
            return glossed
    if question_language(question) == language or not nearby:
        return asked
    # A name is the same in both languages; a common word that turns up once is more likely a false friend.
    pattern = term_pattern(asked, language)
    holders = sum(bool(pattern.search(fragment.text)) for fragment in nearby)
    if holders > 1 or (holders and not asked.islower()):
        return asked
    return _translated(asked, question, edition, nearby) or asked


def _translated(asked: str, question: str, edition: Edition, nearby: Sequence[Fragment]) -> str | None:
    """Spelling fools a word's vector (bondad, bond), so whole questions are compared, and the book's usage counts."""
    language, asked_in = edition.info.language, question_language(question)
    length = sum(not is_function_word(word, asked_in) for word in asked.lower().split()) or 1
    texts = (f"{fragment.title}. {fragment.section}. {fragment.text}" for fragment in nearby)
    uses = Counter(phrase for text in texts for phrase in _phrases(text, language, length))
    close = _close_to(asked, [phrase for phrase, _ in uses.most_common(_FROM_FRAGMENTS)], edition)
    if not close:
        return None
    embedder = Embedder(edition.info.embedder)
    ours = GRAMMAR[asked_in].what_is.format(term=_with_article(asked, question))
    theirs = [GRAMMAR.get(language, GRAMMAR["en"]).what_is.format(term=phrase) for phrase in close]
    cosines = embedder.embed_passages(theirs) @ embedder.embed_question(ours)
    fit = (
        cosines
        + _RERANKER_WEIGHT * Reranker().score(ours, theirs)
        + _NEARBY_WEIGHT * np.log1p([uses[phrase] for phrase in close])
        + _USAGE_WEIGHT * np.log1p([_frequency(phrase, edition) or uses[phrase] for phrase in close])
    )
    best = int(np.where(cosines >= _SAME_QUESTION, fit, -np.inf).argmax())
    if cosines[best] < _SAME_QUESTION:
        return None
    singular = close[best].removesuffix("s")
    return singular if singular in close and not asked.endswith("s") else close[best]


def _with_article(term: str, question: str) -> str:
    article = GRAMMAR[question_language(question)].article
    found = re.search(rf"\b{article} {re.escape(term)}", question, re.IGNORECASE)
    return found[0] if found else term


def _close_to(asked: str, phrases: list[str], edition: Edition) -> list[str]:
    embedder = Embedder(edition.info.embedder)
    vector = embedder.embed_question(asked)
    cosines = dict(zip(phrases, map(float, embedder.embed_passages(phrases) @ vector), strict=True)) if phrases else {}
    if edition.has_vectors and " " not in asked:
        cosines |= edition.vocabulary.nearest(vector, _FROM_VOCABULARY)
    floor = max(_SAME_MEANING, max(cosines.values(), default=0) - _NEARLY_AS_CLOSE)
    language = edition.info.language
    return [phrase for phrase, cosine in cosines.items() if cosine >= floor and not is_function_word(phrase, language)]


def _frequency(word: str, edition: Edition) -> int:
    index = edition.word_index
    return int(np.count_nonzero(index.ids == index.id_of.get(word, -1)))


def _phrases(text: str, language: str, length: int) -> Iterator[str]:
    """Runs of `length` content words, with any function words between them."""
    for clause in re.split(r"[^\w\s-]", text):
        words = clause.lower().split()
        content = [index for index, word in enumerate(words) if not is_function_word(word, language)]
        for first, last in zip(content, content[length - 1 :], strict=False):
            if last - first < LONGEST_TERM:
                yield " ".join(words[first : last + 1])
