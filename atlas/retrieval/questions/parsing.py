"""From a window to the ways in which its question can be read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from atlas.library import Edition
from atlas.retrieval.glossary import own_terms, with_own_terms
from atlas.retrieval.phrases import bare
from atlas.retrieval.questions.frames import QUOTED, Framing
from atlas.retrieval.questions.grammar import find, grammar_of
from atlas.retrieval.questions.parts import NamedParts, asks_only_for_a_place, find_parts
from atlas.retrieval.questions.query import Query
from atlas.retrieval.questions.spelling import mend
from atlas.retrieval.window import Window
from ingest.language import content_words, fold_accents, language_of, words

# A word or two is a subject and not a quotation: its other forms count as much.
_SHORTEST_PHRASE = 3
# A book that asks "What is love?" in passing is not being quoted.
_SHORTEST_QUESTION = 6


@dataclass(frozen=True, slots=True)
class Parses:
    """The question on its own, with each context that it could need, and with no guess about its frame or spelling."""

    alone: Query
    with_lead_in: Query | None
    with_previous: Query | None
    as_typed: Query | None


@dataclass(frozen=True, slots=True)
class _Said:
    """One message, or one part of it, without its frame."""

    text: str
    parts: NamedParts
    mended: dict[str, str]


def parse_window(window: Window, edition: Edition, titles: Mapping[str, Sequence[str]]) -> Parses:
    """`titles` are those of every selected corpus, which frame a question and are no part of it."""
    language = language_of(window.current)
    framing = Framing(language, titles)
    question, lead_in, asked = _read(window.current, edition, titles)
    is_for_the_book, counted = (
        framing.asks_for_the_book(asked),
        framing.counted(find_parts(asked, language, edition).rest),
    )
    named = framing.named(window.current)

    def query(question: _Said, *contexts: _Said, follows: bool = False) -> Query:
        context = " ".join(said.text for said in contexts).strip()
        parts = next((said.parts for said in (question, *contexts[::-1]) if said.parts.refs), question.parts)
        whole = f"{context} {question.text}".strip()
        texts = [whole, question.text] if context and content_words(question.text, language) else [whole]
        rest = question.text if parts is question.parts else whole
        glossary, is_subject = edition.nomenclature.glossary, framing.is_subject(whole)
        return Query(
            corpus=edition.info.name,
            language=language,
            question=question.text,
            context=context,
            follows=follows,
            mended={typed: meant for said in (*contexts, question) for typed, meant in said.mended.items()},
            terms=own_terms(whole, glossary),
            places=parts.refs,
            missing=question.parts.missing,
            opens=is_for_the_book or (bool(parts.refs or parts.missing) and asks_only_for_a_place(rest, language)),
            phrase=_phrase(window.current, question, is_subject=is_subject),
            texts=[with_own_terms(text or window.current, glossary) for text in texts],
            is_subject=is_subject,
            is_named=edition.info.name in (named or (framing.named(window.previous or "") if follows else ())),
            counted=counted,
        )

    if counted:
        question = replace(question, text=counted)
    with_previous = None
    if window.previous:
        before, its_lead_in, _ = _read(window.previous, edition, titles)
        beside = _place_beside(before.parts.refs, asked, language, edition)
        with_previous = query(*([beside] if beside else [question, its_lead_in, before, lead_in]), follows=True)
    # A lead-in names a place even for a question that does not need the rest of it.
    alone = query(question, replace(lead_in, text="", mended={}))
    with_lead_in = query(question, lead_in) if lead_in.text else None
    typed = _Said(find_parts(window.current, language, edition).rest, NamedParts("", alone.places, alone.missing), {})
    kept = {fold_accents(word) for word in words(f"{lead_in.text} {question.text}")}
    # That a frame is one is no guess where it names a selected book, which is never searched for.
    is_guessed = not (named or kept.issuperset(map(fold_accents, content_words(typed.text, language))))
    return Parses(alone, with_lead_in, with_previous, query(typed) if is_guessed and not counted else None)


def _read(message: str, edition: Edition, titles: Mapping[str, Sequence[str]]) -> tuple[_Said, _Said, str]:
    """The question, its lead-in, and the question with its frame."""
    language = language_of(message)
    framing = Framing(language, titles)
    text, mended = mend(message, language, edition, [name for corpus, own in titles.items() for name in (corpus, *own)])
    parted = framing.part(text)

    def said(part: str) -> _Said:
        parts = find_parts(part, language, edition)
        own = {typed: meant for typed, meant in mended.items() if set(words(meant)) <= set(words(part))}
        return _Said(framing.unwrapped(parts.rest), parts, own)

    return said(parted.question), said(parted.lead_in), parted.question


def _place_beside(refs: Sequence[str], question: str, language: str, edition: Edition) -> _Said | None:
    """What «¿y la siguiente?» asks for, after a numbered place."""
    frames = grammar_of(language).frames
    step = 1 if find(frames.next, question) else -1 if find(frames.previous, question) else 0
    if not (step and refs and (number := re.search(r"\d+(?=\D*$)", ref := refs[-1 if step > 0 else 0]))):
        return None
    ref = f"{ref[: number.start()]}{int(number[0]) + step}{ref[number.end() :]}"
    return _Said("", NamedParts("", [ref]) if edition.references.look_up(ref) else NamedParts("", [], [ref]), {})


def _phrase(typed: str, question: _Said, *, is_subject: bool) -> str:
    """What may be a quotation: the words in quotation marks, or else the whole question."""
    if quoted := QUOTED.fullmatch(typed):
        return bare(quoted[1])
    quoted = QUOTED.search(question.text)
    is_untouched = len(words(question.text)) == len(words(typed))
    phrase = bare(quoted[1] if quoted else typed if is_untouched else question.text)
    shortest = _SHORTEST_QUESTION if phrase.endswith("?") or (is_subject and not quoted) else _SHORTEST_PHRASE
    return phrase if len(phrase.split()) >= shortest else ""
