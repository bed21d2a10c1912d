"""Measures whether a question leans on what came before it: the previous question, or a story told with it."""

import numpy as np

from atlas.encoders import COSINE_SCALE
from atlas.retrieval.candidates import Searcher
from atlas.retrieval.judging import USUAL_COSINE
from atlas.retrieval.query_terms import unknown_share
from atlas.retrieval.questions import Query
from atlas.retrieval.questions.grammar import find, grammar_of, without
from atlas.retrieval.weights import Signals
from ingest.language import content_words, search_keys, word_frequency

_NEARBY = 20
_MANY_WORDS = 6


def is_about_the_present(query: Query) -> bool:
    """«¿Qué hora es?» leans on nothing, and no book can answer it, however much it says about time."""
    return bool(find(grammar_of(query.language).cues.about_the_present, query.question))


def cannot_lean(alone: Query) -> bool:
    return alone.opens or is_about_the_present(alone)


def cannot_stand_alone(alone: Query) -> bool:
    """It has no word that could be its subject, as in «¿Y por qué?»."""
    return not (
        _subject_words(alone) or alone.opens or alone.missing or alone.phrase or alone.terms or _is_named(alone)
    )


def leaning_signals(alone: Query, leaning: Query, searcher: Searcher) -> Signals:
    return _grammar(alone, leaning) | _evidence(alone, leaning, searcher)


def _subject_words(query: Query) -> list[str]:
    return content_words(without(grammar_of(query.language).cues.empty_phrases, query.question), query.language)


def _is_named(query: Query) -> bool:
    """Any word is a subject when it is asked about by itself: `will`, or "What is being?"."""
    return query.question.strip('"“”«»').isalpha() and len(query.question) > 3


def _grammar(alone: Query, leaning: Query) -> Signals:
    question, language, cues = alone.question, alone.language, grammar_of(alone.language).cues
    subjects = _subject_words(alone)
    # An aspect is no subject: "the causes" are always of something else.
    rest = without(cues.asks_for_an_aspect, question)

    def names(pattern: str) -> bool:
        found = find(pattern, rest)
        return bool(found and content_words(rest[found.start("word") :], language))

    def stems(words: list[str]) -> set[str]:
        return {search_keys(word, language)[0] for word in words}

    return {
        "continues": bool(find(cues.continues, question)),
        "points_back": bool(find(cues.points_back, without(cues.empty_phrases, question))),
        "names_a_subject": names(cues.names_a_subject),
        "asks_what_it_is": names(cues.asks_what_it_is),
        "asks_for_an_aspect": bool(find(cues.asks_for_an_aspect, question)),
        "has_its_own_object": names(cues.has_its_own_object),
        "is_a_topic": "?" not in question,
        "has_a_name": any(word[:1].isupper() and word != "I" for word in question.split()[1:]),
        "has_a_term": bool(alone.terms or alone.places),
        "subject_words": float(np.log1p(min(len(subjects), _MANY_WORDS))),
        "commonness": min((word_frequency(word, language) for word in subjects), default=6) / 2,
        "repeats_a_word": bool(stems(subjects) & stems(content_words(leaning.context, language))),
    }


def _evidence(alone: Query, leaning: Query, searcher: Searcher) -> Signals:
    """A question that stands alone finds passages of its own; a follow-up fits those of the earlier subject."""
    own, both = (searcher.search(query.texts[0], query.language) for query in (alone, leaning))
    own_cosines, both_cosines = (list(search.nearest.values()) or [0.0] for search in (own, both))
    nearby = list(both.nearest)[:_NEARBY] or both.by_keyword(_NEARBY)
    # That a short book never says "difficulties" does not make them another subject.
    named = content_words(without(grammar_of(alone.language).cues.asks_for_an_aspect, own.text), alone.language)
    kept = 0.0
    if own.vector is not None:
        kept = float((searcher.scope.edition.vectors.of_all(nearby) @ own.vector).max()) - own_cosines[0]
    return {
        "cosine": COSINE_SCALE * (own_cosines[0] - USUAL_COSINE) if own.nearest else 0.0,
        "cosine_nearby": max(-3.0, COSINE_SCALE * kept),
        "unknown_words": unknown_share([keyword for keyword in own.keywords if keyword.word in named]),
        "coverage": float(own.match.coverage.max()),
        "coverage_nearby": float(own.match.coverage[nearby].max(initial=0)),
        "names_a_heading": float(np.clip(COSINE_SCALE * (own.headings.max() - both.headings.max()), -3, 3)),
        "gains_from_context": float(np.clip(COSINE_SCALE * (both_cosines[0] - own_cosines[0]), -3, 3)),
    }
