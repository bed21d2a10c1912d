"""From measured examples to weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from tqdm import tqdm

from atlas.retrieval import Retriever
from atlas.retrieval.profile import Linear, Ranker, Weights
from atlas.retrieval.ranking import chance_signals, logits_of
from benchmarks.fitting.measuring import Measured, context_decision, measured
from benchmarks.fitting.regression import Choice, Decision, fit_choice, fit_decision
from benchmarks.fitting.sets import Example

# The signals of each judgement. One stays only if the figures are better with it on the books that are left out.
FOLLOWS = [
    *("continues", "points_back", "ends_in_a_verb", "asks_for_an_aspect", "asks_what_it_is", "has_its_own_object"),
    *("is_no_question", "has_a_name", "cosine", "coverage", "coverage_together", "context_keyness"),
]
NEEDS_LEAD_IN = ["subject_words", "keyness", "context_keyness", "context_held", "cosine_together"]
_EITHER = ["own_cosine", "plan_cosine", "coverage", "plan_coverage", "words_around", "best_heading", "kind_asked_for"]
# Of the shortlist, and of the final order.
QUESTIONS = (
    [*_EITHER, "cosine", "opens_close_section", "section"],
    [*_EITHER, "reranker", "reranker_section", "length"],
)
SUBJECTS = (["cosine", "bm25", "coverage", "length"], ["cosine", "bm25", "coverage", "length", "reranker"])
ON_TOPIC = ["best_match", "best_cosine", "unknown_name", "size", "is_subject", "follows"]
CHANCE = ["lead", "on_topic", "best_match", "contenders", "has_context", "is_subject"]
SENTENCES = ["attention", "attention_before", "coverage", "coverage_before", "is_question", "length", "kind_asked_for"]
_PENALTY = 1.0
# The cuts set what is traded. In log odds: a lost follow-up against a false one, and silence against false answers.
_FOLLOWS_ABOVE, _ON_TOPIC_ABOVE = -0.25, 0.3
_FIRM_CHANCE = 0.56


@dataclass(frozen=True, slots=True)
class Material:
    """All that was measured. A fit that leaves out a book takes the rest."""

    context_decisions: list[tuple[Example, Decision]]
    measured: list[Measured]

    def without(self, book: str) -> "Material":
        return Material(
            [pair for pair in self.context_decisions if book not in pair[0].books],
            [one for one in self.measured if book not in one.example.books],
        )


def measure_all(examples: Sequence[Example], conversations: Sequence[Example], retriever: Retriever) -> Material:
    """In stages, since each needs the weights of the last: the context, the shortlist, and then the reranker."""
    asked = tqdm([*examples, *conversations], "Contexts", mininterval=30)
    decisions = [(one, decision) for one in asked if (decision := context_decision(one, retriever))]
    retriever = using(retriever, _context(decisions))
    labelled = tqdm([one for one in examples if one.question.grades], "Shortlists", mininterval=30)
    gathered = [found for one in labelled if (found := measured(one, retriever, reranked=False))]
    retriever = using(retriever, retriever.profile.weights.model_copy(update=_rankers(gathered)))
    reranked = (measured(one, retriever, reranked=True) for one in tqdm(examples, "Reranking", mininterval=30))
    return Material(decisions, list(filter(None, reranked)))


def using(retriever: Retriever, weights: Weights) -> Retriever:
    return replace(retriever, profile=retriever.profile.model_copy(update={"weights": weights}))


def fit(material: Material) -> Weights:
    weights = _context(material.context_decisions).model_copy(
        update={
            **_rankers(material.measured),
            "on_topic": _on_topic(material.measured),
            "firm_chance": _FIRM_CHANCE,
            "sentences": fit_choice([one.sentences for one in material.measured if one.sentences], SENTENCES, _PENALTY),
        }
    )
    return weights.model_copy(update={"chance": _chance(material.measured, weights)})


def _context(context_decisions: Sequence[tuple[Example, Decision]]) -> Weights:
    follow_ups = [decision for example, decision in context_decisions if example.question.window.previous]
    lead_ins = [decision for example, decision in context_decisions if not example.question.window.previous]
    return Weights(
        follows=fit_decision(follow_ups, FOLLOWS, _PENALTY, above=_FOLLOWS_ABOVE),
        needs_lead_in=fit_decision(lead_ins, NEEDS_LEAD_IN, _PENALTY),
    )


def _rankers(all_measured: Sequence[Measured]) -> dict[str, Ranker]:
    def ranker(signals: Sequence[str], reranked: Sequence[str], is_subject: bool) -> Ranker:
        own = [one for one in all_measured if one.right.any() and one.measures.signals["is_subject"] == is_subject]
        # A question needs one right passage first, and a subject needs them all.
        fitted = partial(fit_choice, penalty=_PENALTY, every=is_subject)
        shortlist = fitted([Choice(one.measures.features, one.right, one.example.weight) for one in own], signals)
        read = [
            Choice(
                {name: column[rows] for name, column in one.measures.features.items()},
                one.right[rows],
                one.example.weight,
            )
            for one in own
            if (rows := one.measures.read)
        ]
        return Ranker(shortlist=shortlist, reranked=fitted(read, reranked) if read else Linear())

    return {"questions": ranker(*QUESTIONS, False), "subjects": ranker(*SUBJECTS, True)}


def _on_topic(all_measured: Sequence[Measured]) -> Linear:
    """A bare subject is not held to the cut: it has no other wording to try, and silence refuses its whole study."""
    decisions = [
        Decision(one.measures.signals, one.example.topic == "on", one.example.weight)
        for one in all_measured
        if one.example.topic != "near"
    ]
    fitted = fit_decision(decisions, ON_TOPIC, _PENALTY, above=_ON_TOPIC_ABOVE)
    for_subjects = round(fitted.weights["is_subject"] + _ON_TOPIC_ABOVE, 3)
    return Linear(bias=fitted.bias, weights=fitted.weights | {"is_subject": for_subjects})


def _chance(all_measured: Sequence[Measured], weights: Weights) -> Linear:
    """On the passages that a turn would show. The first, which has the verdict, counts for most."""
    decisions = []
    for one in all_measured:
        if one.example.question.grades or one.example.topic != "on":
            logits = logits_of(one.measures, weights)
            signals = chance_signals(one.measures, logits, weights)
            for position, row in enumerate(np.argsort(-logits)[:6]):
                own = {name: float(np.broadcast_to(signals[name], logits.shape)[row]) for name in CHANCE}
                decisions.append(Decision(own, one.right[row], one.example.weight * (0.05 if position else 1)))
    return fit_decision(decisions, CHANCE, _PENALTY)
