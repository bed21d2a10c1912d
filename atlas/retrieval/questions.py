"""Reads a question's language, its content words, and whether it leans on the one before."""

import re
import tomllib
from enum import Enum
from functools import cache
from importlib.resources import files

from pydantic import BaseModel

from atlas.library.search_keys import fold_accents, words
from atlas.retrieval.window import Window
from ingest.language import word_frequency

_STOP_LISTS = {"en": "EN_PLUS", "es": "SPANISH", "de": "GERMAN", "fr": "FRENCH", "it": "ITALIAN", "pt": "PORTUGUESE"}
_FEW_WORDS = 2
_LONGEST_TOPIC = 3


class Grammar(BaseModel, frozen=True):
    article: str
    defining_verb: str
    naming_verb: str
    what_is: str
    what_about: str
    links_nouns: str
    around_a_term: str
    continues: str
    points_back: str
    names_a_subject: str
    empty_phrases: str
    function_words: str
    drops_subjects: bool = False


GRAMMAR = {
    language: Grammar(**fields)
    for language, fields in tomllib.loads((files(__package__) / "grammar.toml").read_text(encoding="utf-8")).items()
}


class Dependence(Enum):
    """How much the current question needs the previous one."""

    NONE = "it is searched alone"
    PARTIAL = "both steer the search, but it must find evidence on its own"
    FULL = "it means nothing alone"


def question_language(question: str) -> str:
    """Spanish or English, by which makes its words likelier. General detectors misread short texts."""
    if re.search("[¿¡]", question):
        return "es"
    likelihood = {code: sum(max(2.5, word_frequency(word, code)) for word in words(question)) for code in GRAMMAR}
    likelihood["es"] += len(re.findall("[áéíóúñ]", question))
    return max(likelihood, key=likelihood.__getitem__)


def is_function_word(word: str, language: str) -> bool:
    return fold_accents(word) in _function_words(language)


@cache
def _function_words(language: str) -> frozenset[str]:
    from bm25s import stopwords

    listed = getattr(stopwords, f"STOPWORDS_{_STOP_LISTS.get(language)}", ())
    added = GRAMMAR[language].function_words.split() if language in GRAMMAR else ()
    return frozenset(map(fold_accents, [*listed, *added]))


def content_words(question: str, language: str | None = None) -> list[str]:
    language = language or question_language(question)
    return [word for word in dict.fromkeys(words(question)) if not is_function_word(word, language)]


def as_question(text: str) -> str:
    """A bare topic, such as `la oración`, spelled out: the models were trained on questions."""
    grammar, content = GRAMMAR[question_language(text)], content_words(text)
    only_nouns = all(word in content or re.fullmatch(grammar.links_nouns, word) for word in words(text))
    is_topic = only_nouns and 0 < len(content) <= _LONGEST_TOPIC and not re.search(r"[?.!]", text)
    return grammar.what_about.format(topic=text) if is_topic else text


def dependence(window: Window) -> Dependence:
    if window.previous is None:
        return Dependence.NONE
    grammar = GRAMMAR[question_language(window.current)]
    text = re.sub(grammar.empty_phrases, " ", fold_accents(window.current))
    own = set(map(fold_accents, content_words(window.current))).intersection(words(text))
    subjects = [found for found in re.finditer(f"(?=(?:{grammar.names_a_subject}))", text) if found["word"] in own]
    pointer = re.search(grammar.points_back, text)
    if pointer:
        # A pronoun that follows enough of its own question stands for something in it.
        before = text[: pointer.start()]
        if len(own.intersection(words(before))) > _FEW_WORDS or any(s.end("word") <= len(before) for s in subjects):
            pointer = None
    if not own or (pointer and len(own) <= _FEW_WORDS):
        return Dependence.FULL
    continues = re.search(grammar.continues, text)
    has_a_subject = subjects or re.search(r"[\w,] [A-ZÁÉÍÓÚ]\w", window.current)
    is_a_clause = len(words(text)) > len(own)
    if grammar.drops_subjects and is_a_clause and not has_a_subject and len(own) <= (_FEW_WORDS if continues else 1):
        return Dependence.FULL
    return Dependence.PARTIAL if pointer or continues else Dependence.NONE
