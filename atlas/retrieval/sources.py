"""Checks a wording, and traces one in another language to the text that it renders."""

from collections.abc import Collection, Iterator
from itertools import combinations_with_replacement, islice

import numpy as np

from atlas.encoders import COSINE_SCALE
from atlas.library import Quote, Scope
from atlas.retrieval.candidates import Searcher
from atlas.retrieval.query_terms import coverage
from atlas.retrieval.retriever import Retriever
from atlas.retrieval.weights import Features
from atlas.retrieval.wordings import WordingReport, find_wording
from ingest import sentences
from ingest.language import language_of

_BY_VECTOR, _BY_KEYWORD = 40, 30
_SPANS_A_PASSAGE, _EMBEDDED, _READ = 10, 60, 8
# Fewer words than this are a subject, and could render any number of places.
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
                continue
            sources = [quote for quote in links.parallel(there.matches[0].quote, info.name) if scope.holds(quote)]
            if sources or not scope.parts:
                found = (
                    report if name in selected else there.model_copy(update={"corpus": info.name, "checked_in": name})
                )
                return found.model_copy(update={"probable_source": sources})
    if len(report.checked.split()) < _FEWEST_WORDS or not scope.edition.has_vectors:
        return report
    quotes, features = possible_sources(report.checked, language, scope, retriever)
    logits = retriever.weights.renders(features)
    return report.model_copy(update={"probable_source": [quotes[logits.argmax()]] if logits.max() > 0 else []})


def possible_sources(wording: str, language: str, scope: Scope, retriever: Retriever) -> tuple[list[Quote], Features]:
    """The runs of sentences that are closest to a wording, and how well each would do as its original."""
    edition, search = scope.edition, Searcher(scope).search(wording, language)
    numbers = dict.fromkeys([*islice(search.nearest, _BY_VECTOR), *search.by_keyword(_BY_KEYWORD)])
    runs = [(number, quote) for number in numbers for quote in _runs_as_long_as(wording, number, scope)]
    shares = np.array([coverage(search.keywords, quote.text, edition.info.language) for _, quote in runs])
    gaps = np.abs(np.log([len(quote.text) / len(wording) for _, quote in runs]))
    nearness = np.array([search.nearest.get(number, min(search.nearest.values())) for number, _ in runs])
    kept = np.argsort(-(shares + nearness - gaps / 2))[:_EMBEDDED]
    quotes, covered = [runs[row][1] for row in kept], shares[kept]
    vectors = edition.embedder.embed_passages([wording, *(quote.text for quote in quotes)])
    cosines = (vectors[1:] @ vectors[0]).astype(np.float64)
    best = np.argsort(-(COSINE_SCALE * cosines + 2 * covered - gaps[kept]))[:_READ]
    texts, usual = [quotes[row].text for row in best], np.mean(list(search.nearest.values())[_BY_VECTOR:] or [0.7])
    return [quotes[row] for row in best], {
        "cosine": COSINE_SCALE * (cosines[best] - 0.8),
        "lead": COSINE_SCALE * (cosines[best] - cosines.max()),
        "above_the_rest": COSINE_SCALE * (cosines[best] - usual),
        "above_its_rivals": COSINE_SCALE * (cosines[best] - np.median(cosines)),
        "coverage": covered[best],
        "coverage_lead": covered[best] - np.median(covered),
        "reranker": retriever.encoders.reranker().score(wording, texts).astype(np.float64),
        "length_gap": gaps[kept][best],
        "length": np.full(len(best), np.log(len(wording) / 100)),
    }


def _runs_as_long_as(wording: str, number: int, scope: Scope) -> Iterator[Quote]:
    texts = scope.edition.texts
    passage = texts.passage(number)
    pairs = combinations_with_replacement(sentences(texts.text_of(passage)), 2)
    spans = sorted(
        ((a.start, b.end) for a, b in pairs), key=lambda span: abs(np.log((span[1] - span[0]) / len(wording)))
    )
    for rank, (start, end) in enumerate(spans[:_SPANS_A_PASSAGE]):
        if rank == 0 or len(wording) / 2 <= end - start <= len(wording) * 2:
            yield scope.edition.quote(passage.document, passage.start + start, passage.start + end)
