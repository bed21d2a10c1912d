"""Measures candidates: a named column for each signal of a passage, and a number for each signal of the question."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from atlas.encoders import COSINE_SCALE, Judgement, Pair, Reranker
from atlas.retrieval.candidates import Candidates
from atlas.retrieval.profile import Column, Features, Signals
from atlas.retrieval.query_terms import PLAINLY
from atlas.retrieval.questions import Query
from atlas.retrieval.questions.grammar import find, grammar_of
from atlas.retrieval.searcher import Search, Searcher
from ingest.language import words

# A keyword counts for the passages this near to it in its section, and less with each step.
_STEPS, _FADING = np.arange(-4, 5), 0.8
# It brings a share of the keywords to about the scale of log odds, so that one penalty suits every weight.
_KEYWORD_SCALE = 4
# Below this size a corpus is judged as if it had it, or a short file would answer too readily.
_SMALLEST_CORPUS = 100


def passage_features(candidates: Candidates) -> Features:
    """All that can be known without the reranker."""
    edition, numbers, whole = candidates.scope.edition, candidates.numbers, candidates.whole
    cosine, sections = _cosines(candidates, whole), edition.headings.of[numbers]
    headings = COSINE_SCALE * whole.headings[sections]
    runner_up = COSINE_SCALE * np.sort(whole.headings[np.unique(sections)])[-2:][0]
    bm25, lines = _KEYWORD_SCALE * whole.bm25[numbers], candidates.planned

    def over_the_plan(column: Callable[[Search], NDArray[np.floating]]) -> Column:
        return np.asarray(np.mean(list(map(column, lines)) or [np.zeros(len(numbers))], axis=0))

    lengths = np.log(list(map(len, candidates.texts)))
    features: dict[str, ArrayLike] = {
        "cosine": cosine,
        "own_cosine": _cosines(candidates, candidates.own),
        "plan_cosine": over_the_plan(lambda line: _cosines(candidates, line)),
        "bm25": bm25,
        "coverage": _KEYWORD_SCALE / 2 * whole.coverage[numbers],
        "plan_coverage": _KEYWORD_SCALE / 2 * over_the_plan(lambda line: line.coverage[numbers]),
        "words_around": _KEYWORD_SCALE * _words_around(candidates),
        "best_heading": np.maximum(0, headings - runner_up),
        "opens_close_section": (edition.headings.first[sections] == numbers) * np.exp(headings - headings.max()),
        "section": _rest_of_section(cosine + bm25, sections),
        "kind_asked_for": has_kind_asked_for(candidates.query, candidates.texts, edition.info.language),
        # Beside the other candidates, since one book's verse is another's paragraph.
        "length": lengths - np.median(lengths),
    }
    return {name: np.asarray(column, dtype=np.float64) for name, column in features.items()}


def rerank(candidates: Candidates, rows: list[int], reranker: Reranker) -> tuple[Features, dict[Pair, Judgement]]:
    """The reranker's columns, and its judgements. A row that it does not read counts as the poorest that it does."""
    pairs = [(asked_of(candidates), candidates.texts[row]) for row in rows]
    judgements = reranker.judge(pairs)
    read = np.array([judgement.logit for judgement in judgements])
    logits, section = np.full(len(candidates.numbers), read.min()), np.zeros(len(candidates.numbers))
    logits[rows] = read
    section[rows] = _rest_of_section(read / 2, candidates.scope.edition.headings.of[candidates.numbers[rows]])
    return {"reranker": logits, "reranker_section": section}, dict(zip(pairs, judgements, strict=True))


def asked_of(candidates: Candidates) -> str:
    """What the reranker is asked. It was trained on questions, so a bare subject is made into one."""
    query, text = candidates.query, candidates.whole.text
    return grammar_of(query.language).terms.what_about.format(topic=text) if query.is_subject else text


def question_signals(candidates: Candidates, features: Features, searcher: Searcher) -> Signals:
    """They come from the user's own words, so that a plan cannot make a question answerable."""
    query, whole, reranker = candidates.query, candidates.whole, features["reranker"]
    names = set(words(" ".join(word for word in whole.text.split()[1:] if word[:1].isupper())))
    signals = {
        # The passage that does best with the reranker and the keywords at once.
        "best_match": (reranker / 2 + 1.5 * features["words_around"]).max(),
        "best_cosine": searcher.best_cosine(whole),
        "unknown_name": any(one.word in names and one.trust < PLAINLY for one in whole.keywords),
        "size": np.log(max(candidates.scope.size, _SMALLEST_CORPUS) / _SMALLEST_CORPUS) / 5,
        "has_context": bool(query.context),
        "follows": query.follows,
        "is_subject": query.is_subject,
    }
    return {name: float(value) for name, value in signals.items()}


def has_kind_asked_for(query: Query, texts: Sequence[str], language: str) -> list[bool]:
    """Whether each text has a date for a question that asks when, or a number for one that asks how many."""
    asks, has = grammar_of(query.language).cues, grammar_of(language).cues
    for question, answer in [(asks.asks_how_many, has.number), (asks.asks_when, has.date)]:
        if find(question, query.question):
            return [bool(find(answer, text)) for text in texts]
    return [False] * len(texts)


def asks_for_a_list(query: Query) -> bool:
    return bool(find(grammar_of(query.language).cues.asks_for_a_list, query.question))


def _cosines(candidates: Candidates, search: Search) -> Column:
    """Beside the best one, since the usual cosine differs between books."""
    cosines = search.cosines(candidates.numbers)
    return np.asarray(COSINE_SCALE * (cosines - cosines.max()))


def _rest_of_section(logits: Column, sections: NDArray[np.intp]) -> Column:
    """How well the other candidates of each one's section do."""
    odds = np.exp(logits - logits.max())
    return np.asarray(np.log1p(np.bincount(sections, odds)[sections] - odds))


def _words_around(candidates: Candidates) -> Column:
    """A story names its people once, and tells what they did a few passages on."""
    sections, search = candidates.scope.edition.headings.of, candidates.whole
    around = (candidates.numbers[:, None] + _STEPS).clip(0, len(sections) - 1)
    nearness = (sections[around] == sections[candidates.numbers, None]) * _FADING ** np.abs(_STEPS)
    found = (keyword.idf * (keyword.frequencies[around] * nearness).max(axis=1) for keyword in search.keywords)
    return np.asarray(sum(found, np.zeros(len(around))) / search.mass)
