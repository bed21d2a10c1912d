"""Measures candidates: one named column for each signal."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from atlas.encoders import COSINE_SCALE, Judgement, Pair, Reranker
from atlas.retrieval.candidates import Candidates, Search
from atlas.retrieval.query_terms import coverage
from atlas.retrieval.questions import Query
from atlas.retrieval.questions.grammar import find, grammar_of
from atlas.retrieval.weights import Column, Features


def measure(candidates: Candidates) -> Features:
    """All that can be known without the reranker."""
    features = {
        **_likeness(candidates, candidates.whole),
        **{f"own_{name}": column for name, column in _likeness(candidates, candidates.own).items()},
        **_surroundings(candidates),
        **_form(candidates),
        **_plan(candidates),
    }
    return {name: np.asarray(column, dtype=np.float64) for name, column in features.items()}


def rerank(candidates: Candidates, rows: Sequence[int], reranker: Reranker) -> tuple[Features, dict[Pair, Judgement]]:
    """The reranker's columns, and its judgements. A row that it does not read counts as the poorest that it does."""
    questions = {"reranker": [candidates.whole.text] * len(rows)}
    if planned := candidates.planned:
        fits = [_fit(_likeness(candidates, search))[list(rows)] for search in planned]
        questions["plan_reranker"] = [planned[line].text for line in np.argmax(fits, axis=0)]
    features: Features = {}
    judgements: dict[Pair, Judgement] = {}
    for name, asked in questions.items():
        pairs = [(text, candidates.texts[row]) for text, row in zip(asked, rows, strict=True)]
        judgements |= dict(zip(pairs, reranker.judge(pairs), strict=True))
        logits = [judgements[pair].logit for pair in pairs]
        features[name] = np.full(len(candidates.numbers), min(logits), dtype=np.float64)
        features[name][list(rows)] = logits
    return features, judgements


def has_kind_asked_for(query: Query, texts: Sequence[str], language: str) -> list[bool]:
    """Whether each text has a date for a question that asks when, or a number for one that asks how many."""
    asks, has = grammar_of(query.language).cues, grammar_of(language).cues
    for question, answer in [(asks.asks_how_many, has.number), (asks.asks_when, has.date)]:
        if find(question, query.question):
            return [bool(find(answer, text)) for text in texts]
    return [False] * len(texts)


def asks_for_a_list(query: Query) -> bool:
    return bool(find(grammar_of(query.language).cues.asks_for_a_list, query.question))


def _likeness(candidates: Candidates, search: Search) -> Features:
    cosines, matched = candidates.cosines(search), search.match
    covered = matched.coverage[candidates.numbers]
    return {
        "cosine": COSINE_SCALE * (cosines - cosines.max()).astype(np.float64),
        "bm25": matched.scores[candidates.numbers].astype(np.float64) / (matched.mass or 1),
        "coverage": covered.astype(np.float64) / (covered.max() or 1),
    }


def _fit(likeness: Features) -> Column:
    """A rough sum, for choosing between searches and for crediting neighbours."""
    return likeness["cosine"] + 4 * likeness["bm25"]


def _surroundings(candidates: Candidates) -> dict[str, ArrayLike]:
    """What the section's heading and the passages around say for a passage."""
    edition, search, numbers = candidates.scope.edition, candidates.whole, candidates.numbers
    sections = edition.headings.of[numbers]
    distinct, section_of = np.unique(sections, return_inverse=True)
    heading = COSINE_SCALE * (search.headings[sections] - search.headings[distinct].max())
    runner_up = np.sort(search.headings[distinct])[-2:][0]
    covered = [
        coverage(search.keywords, edition.headings.texts[section], edition.info.language) for section in distinct
    ]
    opens = edition.headings.first[sections] == numbers
    fit = _fit(_likeness(candidates, search))
    strength = np.exp(fit - fit.max())
    beside = (np.abs(numbers[:, None] - numbers) == 1) & (sections[:, None] == sections)
    return {
        "heading": heading,
        "best_heading": COSINE_SCALE * np.maximum(0, search.headings[sections] - runner_up),
        "heading_coverage": np.array(covered)[section_of],
        "opens_section": opens,
        "opens_close_section": opens * np.exp(heading),
        "neighbours": (beside * strength).max(axis=1),
        "section": np.log1p(np.bincount(section_of, strength)[section_of] - strength),
    }


def _form(candidates: Candidates) -> dict[str, ArrayLike]:
    query, texts, language = candidates.query, candidates.texts, candidates.scope.edition.info.language
    raw = candidates.whole.match.scores[candidates.numbers]
    return {
        "raw_bm25": (raw - raw.max()) / 10,
        "translated_bm25": (raw - raw.max()) / 10 * (query.language != language),
        "length": np.log([len(text) / 500 for text in texts]),
        "kind_asked_for": has_kind_asked_for(query, texts, language),
        "list_asked_for": np.array([text.partition("\n")[0].endswith(":") for text in texts]) * asks_for_a_list(query),
    }


def _plan(candidates: Candidates) -> dict[str, ArrayLike]:
    lines = [_likeness(candidates, search) for search in candidates.planned]
    return {
        f"plan_{summary.__name__}_{name}": summary([line[name] for line in lines], axis=0)
        for name in (lines[0] if lines else ())
        for summary in (np.max, np.mean)
    }
