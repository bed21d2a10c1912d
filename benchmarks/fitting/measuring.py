"""Runs examples through the steps of retrieval, and keeps the columns that the fit needs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from atlas.evaluation.labels import label, refs_of
from atlas.library import Scope
from atlas.retrieval import Ranking, Retriever
from atlas.retrieval.candidates import Candidates, Searcher, gather
from atlas.retrieval.features import measure, rerank
from atlas.retrieval.follow_ups import cannot_lean, cannot_stand_alone, leaning_signals
from atlas.retrieval.marking import sentence_features
from atlas.retrieval.questions import read_window
from atlas.retrieval.ranking import shortlist
from atlas.retrieval.weights import Features, Linear
from benchmarks.fitting.regression import Choice, Decision
from benchmarks.fitting.sets import Example


@dataclass(slots=True)
class Measured:
    """`read` are the rows that the reranker has read, once it has."""

    example: Example
    candidates: Candidates
    features: Features
    right: NDArray[np.bool_]
    read: list[int]

    def choice(self) -> Choice:
        rows = self.read or slice(None)
        return Choice(
            {name: column[rows] for name, column in self.features.items()}, self.right[rows], self.example.weight
        )

    def rerank(self, shortlisting: Linear, retriever: Retriever) -> None:
        self.read = shortlist(self.candidates, shortlisting(self.features))
        self.features |= rerank(self.candidates, self.read, retriever.encoders.reranker())[0]


def leaning(example: Example) -> Decision | None:
    edition = example.edition
    readings = read_window(example.question.window, edition, edition.names)
    if (
        example.follows is None
        or not readings.with_previous
        or cannot_lean(readings.alone)
        or cannot_stand_alone(readings.alone)
    ):
        return None
    signals = leaning_signals(readings.alone, readings.with_previous, Searcher(Scope(edition)))
    return Decision(signals, example.follows, example.weight)


def measured(example: Example, retriever: Retriever, *, planned: bool = False) -> Measured | None:
    """None for a question that only opens a place, since nothing is ranked for it."""
    edition, question = example.edition, example.question
    searcher = Searcher(Scope(edition))
    (query,) = retriever.read(question.window, [searcher])
    if query.opens:
        return None
    if planned and question.plan:
        query = query.model_copy(update={"planned": question.plan.texts_for(query.corpus)})
    candidates = gather(query, Searcher(searcher.scope.narrowed(query.places)) if query.places else searcher)
    right = [
        bool(question.grades)
        and any(label(ref, question.grades) in question.grades for ref in refs_of(passage, edition))
        for passage in candidates.passages
    ]
    return Measured(example, candidates, measure(candidates), np.array(right), [])


def sentences(one: Measured, retriever: Retriever) -> Choice | None:
    """Those of the right passage that holds the answer."""
    answer, candidates = one.example.question.answer, one.candidates
    row = next((row for row in np.flatnonzero(one.right) if answer and answer in candidates.texts[row]), None)
    if row is None or not answer:
        return None
    ranking = Ranking(candidates.query, candidates.scope, candidates=candidates)
    fragment = ranking.fragment(int(candidates.numbers[row]))
    (features,) = sentence_features(ranking, [fragment], retriever.encoders.reranker())
    right, usable = np.array([answer in fragment.text_of(s) for s in fragment.sentences]), features["is_apparatus"] == 0
    return Choice({name: column[usable] for name, column in features.items()}, right[usable], one.example.weight)
