"""Checks a wording, and traces one in another language to the text that it translates."""

from collections.abc import Collection, Iterator
from itertools import combinations_with_replacement

import numpy as np

from atlas.encoders import COSINE_SCALE
from atlas.library import Quote, Scope
from atlas.retrieval.profile import Features
from atlas.retrieval.questions import Query
from atlas.retrieval.ranking import rank
from atlas.retrieval.retriever import Retriever
from atlas.retrieval.wordings import WordingReport, find_wording
from ingest import sentences
from ingest.language import language_of

_PASSAGES, _SPANS_A_PASSAGE = 10, 6
_USUAL_TRANSLATION = 0.8 * COSINE_SCALE
# Fewer words than this are a subject, and could translate any number of places.
_FEWEST_WORDS = 4


def check_wording(question: str, scope: Scope, retriever: Retriever, selected: Collection[str] = ()) -> WordingReport:
    """`selected` are the corpora that get a report of their own, which this one need not repeat."""
    report, info = find_wording(question, scope), scope.edition.info
    if report.verdict != "absent" or (language := language_of(report.checked)) == info.language:
        return report
    links = retriever.links
    for name in links.partners(info.name) if links else ():
        if links and (copy := links.library.published(name)).info.language == language:
            there = find_wording(question, Scope(copy))
            if not there.matches:
                report = report.model_copy(update={"checked_in": name})
                continue
            sources = [quote for quote in links.parallel(there.matches[0].quote, info.name) if scope.holds(quote)]
            if sources or not scope.parts:
                found = (
                    report if name in selected else there.model_copy(update={"corpus": info.name, "checked_in": name})
                )
                return found.model_copy(update={"probable_source": sources})
    if len(report.checked.split()) < _FEWEST_WORDS or not (scope.edition.has_vectors and scope.size):
        return report
    quotes, features = possible_sources(report.checked, language, scope, retriever)
    logits = retriever.profile.weights.translates(features)
    return report.model_copy(update={"probable_source": [quotes[logits.argmax()]] if logits.max() > 0 else []})


def possible_sources(wording: str, language: str, scope: Scope, retriever: Retriever) -> tuple[list[Quote], Features]:
    """The runs of sentences in the best passages for a wording, and how well each would do as its original."""
    edition = scope.edition
    query = Query(corpus=edition.info.name, language=language, question=wording, texts=[wording])
    ranking = rank(query, retriever.searcher(scope))
    runs = [
        (one, quote) for one in ranking.ranked[:_PASSAGES] for quote in _runs_as_long_as(wording, one.passage, scope)
    ]
    texts = [quote.text for _, quote in runs]
    vectors = edition.embedder.embed_passages([wording, *texts])
    cosines = COSINE_SCALE * (vectors[1:] @ vectors[0]).astype(np.float64)
    return [quote for _, quote in runs], {
        "chance": np.log([one.chance + 1e-4 for one, _ in runs]),
        "cosine": cosines - _USUAL_TRANSLATION,
        "above_the_others": cosines - cosines.mean(),
        "behind_the_best": cosines - cosines.max(),
        "reranker": np.array([one.scores.get("reranker", 0) for one, _ in runs]),
    }


def _runs_as_long_as(wording: str, number: int, scope: Scope) -> Iterator[Quote]:
    texts = scope.edition.texts
    passage = texts.passage(number)
    pairs = combinations_with_replacement(sentences(texts.text_of(passage)), 2)
    spans = sorted(
        ((a.start, b.end) for a, b in pairs), key=lambda span: abs(np.log((span[1] - span[0]) / len(wording)))
    )
    for position, (start, end) in enumerate(spans[:_SPANS_A_PASSAGE]):
        if position == 0 or len(wording) / 2 <= end - start <= len(wording) * 2:
            yield scope.edition.quote(passage.document, passage.start + start, passage.start + end)
