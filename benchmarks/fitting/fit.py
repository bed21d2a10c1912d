"""From measured examples to weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from atlas.encoders import Encoders
from atlas.retrieval import Retriever
from atlas.retrieval.judging import question_signals
from atlas.retrieval.ranking import order_of, unread_last
from atlas.retrieval.weights import Linear, Ranker, Weights
from benchmarks.fitting.measuring import Measured, leaning, measured, sentences
from benchmarks.fitting.regression import Choice, Decision, fit_choice, fit_decision
from benchmarks.fitting.sets import Example, changes_of_subject

_TOUCHES = [
    "reranker",
    "leading_reranker",
    "coverage",
    "own_coverage",
    "unknown_words",
    "bm25",
    "keyness",
    "keywords",
    "unknown_name",
    "size",
    "size_if_translated",
    "is_translated",
    "leans",
]
_COSINES = ["cosine", "own_cosine", "mean_cosine", "heading_cosine", "mean_heading_cosine"]
_FIRM = ["first_logit", "first_lead", "first_reranker", "first_coverage", "unknown_words", "touches"]
_SENTENCES = ["attention", "attention_before", "coverage", "coverage_before", "is_question", "length", "kind_asked_for"]
_PENALTY = 1.0
# Each decision's cut, in log odds. They set what is traded: silence against false answers, and firmness against error.
_TOUCHES_ABOVE, _FIRM_ABOVE, _FOLLOWS_ABOVE = -0.25, -0.15, 0.0
_NOTHING = Linear(weights={})

Keeps = Callable[[Example], bool]


@dataclass(frozen=True, slots=True)
class Material:
    """All that was measured. Each fold's fit takes the part of it that the fold keeps."""

    leanings: list[tuple[Example, Decision]]
    gathered: list[tuple[Example, Choice]]
    gathered_with_plans: list[tuple[Example, Choice]]
    plain: list[Measured]
    planned: list[Measured]
    sentences: list[tuple[Example, Choice]]


def measure_all(examples: list[Example], encoders: Encoders) -> Material:
    """In stages, since each needs the weights of the last: follow-ups, the shortlist, and then the reranker."""
    leanings = [(one, found) for one in [*examples, *changes_of_subject(examples)] if (found := leaning(one))]
    unranked = Ranker(shortlist=_NOTHING, reranked=_NOTHING)
    reading = Weights(
        follows=_follows([decision for _, decision in leanings]),
        plain=unranked,
        planned=unranked,
        touches=_NOTHING,
        touches_without_cosines=_NOTHING,
        firm=_NOTHING,
        sentences=_NOTHING,
    )
    retriever = Retriever(encoders, reading)
    plain = list(filter(None, (measured(one, retriever) for one in examples)))
    with_plans = [one for one in examples if one.part == "students-es" and one.question.plan and one.question.grades]
    planned = list(filter(None, (measured(one, retriever, planned=True) for one in with_plans)))
    gathered = [
        [(one.example, one.choice()) for one in kind if one.example.question.grades] for kind in (plain, planned)
    ]
    for kind, choices in zip((plain, planned), gathered, strict=True):
        shortlisting = _ranker([choice for _, choice in choices])
        for one in kind:
            one.rerank(shortlisting, retriever)
    marked = [(one.example, choice) for one in plain if (choice := sentences(one, retriever))]
    return Material(leanings, gathered[0], gathered[1], plain, planned, marked)


def fit(material: Material, keeps: Keeps, keeps_plan: Keeps) -> Weights:
    def ranker(gathered: Sequence[tuple[Example, Choice]], read: Sequence[Measured], kept: Keeps) -> Ranker:
        return Ranker(
            shortlist=_ranker([choice for example, choice in gathered if kept(example)]),
            reranked=_ranker([one.choice() for one in read if kept(one.example) and one.example.question.grades]),
        )

    plain = ranker(material.gathered, material.plain, keeps)
    judged = [(one.example, _first(one, plain.reranked)) for one in material.plain if keeps(one.example)]
    topical = [Decision(first.signals, one.topic == "on", one.weight) for one, first in judged if one.topic != "near"]
    touches = _cut(fit_decision(topical, _TOUCHES + _COSINES, _PENALTY), _TOUCHES_ABOVE)
    answered = [
        Decision({**first.signals, "touches": min(logit, 3)}, first.is_yes, first.weight)
        for one, first in judged
        if (logit := float(touches(first.signals))) > 0 and (one.question.grades or one.topic != "on")
    ]
    return Weights(
        follows=_follows([decision for example, decision in material.leanings if keeps(example)]),
        plain=plain,
        planned=ranker(material.gathered_with_plans, material.planned, keeps_plan),
        touches=touches,
        touches_without_cosines=_cut(fit_decision(topical, _TOUCHES, _PENALTY), _TOUCHES_ABOVE),
        firm=_cut(fit_decision(answered, _FIRM, _PENALTY), _FIRM_ABOVE),
        sentences=fit_choice([choice for one, choice in material.sentences if keeps(one)], _SENTENCES, _PENALTY),
    )


def _follows(decisions: Sequence[Decision]) -> Linear:
    return _cut(fit_decision(decisions, list(decisions[0].signals), _PENALTY), _FOLLOWS_ABOVE)


def _ranker(choices: Sequence[Choice]) -> Linear:
    return fit_choice(choices, list(choices[0].features), _PENALTY)


def _first(one: Measured, ranker: Linear) -> Decision:
    """The signals of the passage that comes first, and whether it is right."""
    logits = ranker(one.features)
    first = order_of(one.candidates, unread_last(logits, one.read))[0]
    return Decision(
        question_signals(one.candidates, one.features, logits, logits, first), one.right[first], one.example.weight
    )


def _cut(fitted: Linear, above: float) -> Linear:
    return Linear(bias=round(fitted.bias - above, 3), weights=fitted.weights)
