"""From a window to the ways in which its question can be read."""

from collections.abc import Sequence
from dataclasses import dataclass

from atlas.library import Edition
from atlas.retrieval.glossary import own_terms, with_own_terms
from atlas.retrieval.phrases import bare
from atlas.retrieval.questions.frames import QUOTED, Framing
from atlas.retrieval.questions.places import Places, asks_only_for_a_place, find_places
from atlas.retrieval.questions.query import Query
from atlas.retrieval.questions.spelling import mend
from atlas.retrieval.window import Window
from ingest.language import content_words, language_of, words

# A word or two is a subject and not a quotation: its other forms count as much.
_SHORTEST_PHRASE = 3
# A book that asks "What is love?" in passing is not being quoted.
_SHORTEST_QUESTION = 6


@dataclass(frozen=True, slots=True)
class Readings:
    """The question on its own, and leaning on each thing that it could lean on."""

    alone: Query
    with_story: Query | None
    with_previous: Query | None


@dataclass(frozen=True, slots=True)
class _Said:
    """One message, or one part of it, without its frame."""

    text: str
    places: Places
    mended: dict[str, str]


def read_window(window: Window, edition: Edition, names: Sequence[str]) -> Readings:
    """`names` are those of every selected corpus, which frame a question and are no part of it."""
    language = language_of(window.current)
    framing = Framing(language, names)
    question, story, is_for_the_book = _read(window.current, edition, names)

    def query(*contexts: _Said, follows: bool = False) -> Query:
        context = " ".join(said.text for said in contexts).strip()
        places = next((said.places for said in (question, *contexts[::-1]) if said.places.refs), question.places)
        whole = f"{context} {question.text}".strip()
        texts = [whole, question.text] if context and content_words(question.text, language) else [whole]
        asked = question.text if places is question.places else whole
        glossary = edition.nomenclature.glossary
        return Query(
            corpus=edition.info.name,
            language=language,
            question=question.text,
            context=context,
            follows=follows,
            mended={typed: meant for said in (*contexts, question) for typed, meant in said.mended.items()},
            terms=own_terms(whole, glossary),
            places=places.refs,
            missing=question.places.missing,
            opens=is_for_the_book or (bool(places.refs or places.missing) and asks_only_for_a_place(asked, language)),
            phrase=_phrase(window.current, question),
            texts=[with_own_terms(framing.as_question(text or window.current), glossary) for text in texts],
        )

    previous = _read(window.previous, edition, names)[:2] if window.previous else None
    return Readings(
        query(),
        query(story) if story.text or story.places.refs else None,
        query(*previous[::-1], story, follows=True) if previous else None,
    )


def _read(message: str, edition: Edition, names: Sequence[str]) -> tuple[_Said, _Said, bool]:
    """The question, the story around it, and whether it asks what the book is about."""
    language = language_of(message)
    framing = Framing(language, names)
    text, mended = mend(message, language, edition)
    parted = framing.part(text)

    def said(part: str) -> _Said:
        places = find_places(part, language, edition)
        own = {typed: meant for typed, meant in mended.items() if set(words(meant)) <= set(words(part))}
        return _Said(framing.unwrapped(places.rest), places, own)

    return said(parted.question), said(parted.story), framing.asks_for_the_book(parted.question)


def _phrase(typed: str, question: _Said) -> str:
    """What may be a quotation: the words in quotation marks, or else the whole question."""
    if quoted := QUOTED.fullmatch(typed):
        return bare(quoted[1])
    quoted = QUOTED.search(question.text)
    is_untouched = len(words(question.text)) == len(words(typed))
    phrase = bare(quoted[1] if quoted else typed if is_untouched else question.text)
    return phrase if len(phrase.split()) >= (_SHORTEST_QUESTION if phrase.endswith("?") else _SHORTEST_PHRASE) else ""
