"""The corpus's own word for a term that was asked about in another language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from atlas.encoders import Reranker
from atlas.library import Edition
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.glossary import term_pattern, with_own_terms
from atlas.retrieval.questions import Query
from atlas.retrieval.questions.grammar import grammar_of
from ingest.language import is_function_word, words

LONGEST_TERM = 5
_FROM_FRAGMENTS, _FROM_VOCABULARY = 250, 25
_SAME_MEANING = 0.75
_NEARLY_AS_CLOSE = 0.15
_SAME_QUESTION = 0.8
# Beside the cosine of the two questions: the reranker's logit, and the logarithms of the uses nearby and in all.
_RERANKER_WEIGHT, _NEARBY_WEIGHT, _USAGE_WEIGHT = 0.01, 0.024, 0.034


def own_term(asked: str, query: Query, edition: Edition, nearby: Sequence[Fragment], reranker: Reranker) -> str:
    """The glossary's word, or else a translation, or else the term as it was asked."""
    language = edition.info.language
    # A glossary may tell a noun from its other uses by the article: el mal.
    for typed in (asked, _with_article(asked, query)):
        if (glossed := with_own_terms(typed, edition.nomenclature.glossary)) != typed:
            return glossed
    if query.language == language or not nearby:
        return asked
    # A name is the same in both languages; a common word that turns up once is more likely a false friend.
    pattern = term_pattern(asked, language)
    holders = sum(bool(pattern.search(fragment.text)) for fragment in nearby)
    if holders > 1 or (holders and not asked.islower()):
        return asked
    return _translated(asked, query, edition, nearby, reranker) or asked


def _translated(
    asked: str, query: Query, edition: Edition, nearby: Sequence[Fragment], reranker: Reranker
) -> str | None:
    """Spelling fools a word's vector (bondad, bond), so whole questions are compared, and the book's usage counts."""
    language, asked_in = edition.info.language, query.language
    length = sum(not re.fullmatch(grammar_of(asked_in).terms.links_nouns, word) for word in words(asked)) or 1
    texts = (f"{fragment.title}. {fragment.section}. {fragment.text}" for fragment in nearby)
    uses = Counter(phrase for text in texts for phrase in _phrases(text, language, length))
    close = _close_to(asked, [phrase for phrase, _ in uses.most_common(_FROM_FRAGMENTS)], edition)
    if not close:
        return None
    embedder = edition.embedder
    ours = grammar_of(asked_in).terms.what_is.format(term=_with_article(asked, query))
    theirs = [grammar_of(language).terms.what_is.format(term=phrase) for phrase in close]
    cosines = embedder.embed_passages(theirs) @ embedder.embed_question(ours)
    fit = (
        cosines
        + _RERANKER_WEIGHT * reranker.score(ours, theirs)
        + _NEARBY_WEIGHT * np.log1p([uses[phrase] for phrase in close])
        + _USAGE_WEIGHT * np.log1p([_frequency(phrase, edition) or uses[phrase] for phrase in close])
    )
    best = int(np.where(cosines >= _SAME_QUESTION, fit, -np.inf).argmax())
    if cosines[best] < _SAME_QUESTION:
        return None
    singular = close[best].removesuffix("s")
    return singular if singular in close and not asked.endswith("s") else close[best]


def _with_article(term: str, query: Query) -> str:
    article, question = grammar_of(query.language).terms.article, f"{query.question} {query.context}"
    found = re.search(rf"\b{article} {re.escape(term)}", question, re.IGNORECASE)
    return found[0] if found else term


def _close_to(asked: str, phrases: list[str], edition: Edition) -> list[str]:
    embedder = edition.embedder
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
    """Runs of `length` content words, with any function words between them. A capital makes one of Being."""
    for clause in re.split(r"[^\w\s-]", text):
        run = clause.split()
        content = [n for n, word in enumerate(run) if not is_function_word(word, language) or (n and word.istitle())]
        for first, last in zip(content, content[length - 1 :], strict=False):
            if last - first < LONGEST_TERM:
                yield " ".join(run[first : last + 1]).lower()
