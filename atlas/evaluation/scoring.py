"""Runs labelled questions through the ranking that answers use, and through each half of it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from atlas.errors import AtlasError
from atlas.evaluation.metrics import Estimate, estimate, ndcg, recall, reciprocal_rank
from atlas.evaluation.questions import LabelledQuestion
from atlas.library import Edition, Scope
from atlas.library.quotes import places_within
from atlas.retrieval.candidates import best
from atlas.retrieval.evidence import limitations, score_sentences
from atlas.retrieval.ranking import Ranking
from ingest import Progress

# Several passages may share a label, and ten distinct labels are needed.
_PASSAGES = 30


class Evaluation(BaseModel, frozen=True):
    """`rows` maps `default`, `bm25` and `vectors` to their metrics."""

    corpus: str
    edition: str
    questions: int
    rows: dict[str, dict[str, Estimate]]
    notices: list[str]


def evaluate(edition: Edition, questions: Sequence[LabelledQuestion], progress: Progress) -> Evaluation:
    notices = [notice.en for notice in limitations([edition])] + _unknown_labels(edition, questions)
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for done, question in enumerate(questions):
        progress("Asking", done, len(questions))
        for row, measured in _measure(edition, question).items():
            for metric, value in measured.items():
                values[row][metric].append(value)
    rows = {row: {metric: estimate(found) for metric, found in metrics.items()} for row, metrics in values.items()}
    return Evaluation(
        corpus=edition.info.name, edition=edition.info.edition, questions=len(questions), rows=rows, notices=notices
    )


def _measure(edition: Edition, question: LabelledQuestion) -> dict[str, dict[str, float]]:
    ranking = Ranking(question.window, Scope(edition))
    if not question.grades:
        return {"default": {"false_answers": ranking.addresses_question}}
    ranked = ranking.order(_PASSAGES)
    orders = {
        "default": list(ranked),
        "bm25": list(best(ranking.candidates.keywords.scores, _PASSAGES)),
        "vectors": list(ranking.candidates.cosines)[:_PASSAGES],
    }
    rows = {row: _ranking_metrics(edition, order, question.grades) for row, order in orders.items()}
    rows["default"]["answered"] = ranking.addresses_question
    if question.answer:
        (top,) = score_sentences(ranking.question, ranking.fragments(ranking.order(1)))
        is_relevant = any(_label(ref, question.grades) in question.grades for ref in top.refs)
        rows["default"]["marked"] = is_relevant and question.answer in top.text_of(
            top.sentences[top.best_sentences()[0]]
        )
    if question.window.previous:
        rows["default"]["follow_up_ndcg@10"] = rows["default"]["ndcg@10"]
    return rows


def _ranking_metrics(edition: Edition, order: Sequence[int], grades: Mapping[str, int]) -> dict[str, float]:
    by_passage = []
    for passage in map(edition.texts.passage, order):
        places = places_within(edition.texts.document(passage.document).places, passage.start, passage.end)
        labels = [_label(place.paragraph, grades) for place in places]
        # A passage takes one rank, however many list items it holds.
        by_passage.append([label for label in labels if label in grades] or labels[:1])
    ranked = list(dict.fromkeys(label for labels in by_passage for label in labels))
    return {
        "ndcg@10": ndcg(ranked, grades, 10),
        "recall@5": recall(ranked, grades, 5),
        "mrr": reciprocal_rank(ranked, grades, 10),
        "hit@5": any(label in grades for labels in by_passage[:5] for label in labels),
    }


def _label(ref: str, grades: Mapping[str, int]) -> str:
    """A label may name a paragraph, or the section or paper that it is in: `7:1.8`, `7:1` or `7`."""
    return next((part for part in _enclosing(ref) if part in grades), ref)


def _enclosing(ref: str) -> list[str]:
    return [ref, *(ref[: mark.start()] for mark in re.finditer(r"[:.,](?= ?\w)| ¶", ref))]


def _unknown_labels(edition: Edition, questions: Sequence[LabelledQuestion]) -> list[str]:
    labels = {label for question in questions for label in question.grades}
    unknown = labels.difference(part for at in edition.texts.places() for part in _enclosing(at.place.paragraph))
    if not unknown:
        return []
    message = (
        f"{len(unknown)} of {len(labels)} labels, such as '{min(unknown)}', are not references in {edition.info.name}"
    )
    if unknown == labels:
        raise AtlasError(f"{message}. Check the labels, or choose the corpus that they are for with -c.")
    return [f"{message}, and count as missed."]
