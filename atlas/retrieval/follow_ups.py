"""Whether a question needs what came before it: the previous question, or its own lead-in."""

import numpy as np

from atlas.retrieval.profile import Signals
from atlas.retrieval.query_terms import keyness
from atlas.retrieval.questions import Query
from atlas.retrieval.questions.grammar import find, grammar_of, without
from atlas.retrieval.questions.lexicon import is_conjugated
from atlas.retrieval.searcher import Searcher
from ingest.language import content_words, words

_NEARBY = 20
_MANY_WORDS = 6


def cannot_stand_alone(alone: Query) -> bool:
    """It has no word that could be its subject, as in «¿Y por qué?»."""
    # Any word is a subject when it is asked about by itself: `will`, or "What is being?".
    is_a_word = alone.question.strip('"“”«»').isalpha() and len(alone.question) > 3
    return not (_subject_words(alone) or alone.opens or alone.missing or alone.phrase or alone.terms or is_a_word)


def asks_for_an_aspect(alone: Query) -> bool:
    """An aspect is no subject: "the causes" are always of something else."""
    return bool(find(grammar_of(alone.language).cues.asks_for_an_aspect, alone.question))


def keeps_to_a_place(typed: str, with_context: Query) -> bool:
    """After «lección 189» it asks for the next one, or what that one says."""
    asks = find(grammar_of(with_context.language).frames.asks_what_it_says, typed)
    return bool((with_context.places or with_context.missing) and (asks or not with_context.question))


def context_signals(alone: Query, with_context: Query, searcher: Searcher) -> Signals:
    return _grammar(alone) | _evidence(alone, with_context, searcher)


def _subject_words(query: Query) -> list[str]:
    return content_words(without(grammar_of(query.language).cues.empty_phrases, query.question), query.language)


def _grammar(alone: Query) -> Signals:
    question, language, cues = alone.question, alone.language, grammar_of(alone.language).cues
    subjects = _subject_words(alone)
    is_an_aspect = asks_for_an_aspect(alone)

    def names(pattern: str) -> bool:
        found = None if is_an_aspect else find(pattern, question)
        return bool(found and content_words(question[found.start("word") :], language))

    return {
        "continues": bool(find(cues.continues, question)),
        "points_back": bool(find(cues.points_back, without(cues.empty_phrases, question))),
        "ends_in_a_verb": any(is_conjugated(word, language) for word in words(question)[-1:]),
        "asks_what_it_is": names(cues.asks_what_it_is),
        "asks_for_an_aspect": is_an_aspect,
        "has_its_own_object": names(cues.has_its_own_object),
        "is_no_question": "?" not in question,
        "has_a_name": any(word[:1].isupper() and word != "I" for word in question.split()[1:]),
        "subject_words": float(np.log1p(min(len(subjects), _MANY_WORDS))),
    }


def _evidence(alone: Query, with_context: Query, searcher: Searcher) -> Signals:
    """Both parses are searched. A question that needs its context finds passages with the words of that too."""
    own, both = (searcher.search(query.texts[0], query.language, query.is_subject) for query in (alone, with_context))
    nearby = [*both.by_vector(_NEARBY), *both.by_keyword(_NEARBY // 4)]
    asked = {keyword.word for keyword in own.keywords}
    told = [keyword for keyword in both.keywords if keyword.word not in asked]
    held = sum((one.idf * one.held[nearby] for one in told), np.zeros(len(nearby)))
    edition = searcher.scope.edition
    return {
        "cosine": searcher.best_cosine(own),
        "cosine_together": searcher.best_cosine(both),
        "coverage": float(own.coverage.max()),
        "coverage_together": float(both.coverage.max()),
        "keyness": max([keyness(one, alone.language, edition) for one in own.keywords] or [0]),
        "context_keyness": float(np.mean([keyness(one, alone.language, edition) for one in told] or [0])),
        "context_held": float(np.log1p(held.max(initial=0))),
    }
