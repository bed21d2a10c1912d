"""Reads a question's language, its content words, and whether it leans on the one before."""

import re
import tomllib
from enum import Enum
from importlib.resources import files

from pydantic import BaseModel

from atlas.library.common_words import function_words, likelihoods
from atlas.library.search_keys import fold_accents, words
from atlas.retrieval.window import Window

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
    """Spanish or English."""
    if re.search("[¿¡]", question):
        return "es"
    likelihood = likelihoods(question, GRAMMAR)
    likelihood["es"] += len(re.findall("[áéíóúñ]", question))
    return max(likelihood, key=likelihood.__getitem__)


def is_function_word(word: str, language: str) -> bool:
    added = GRAMMAR[language].function_words if language in GRAMMAR else ""
    return fold_accents(word) in function_words(language, added)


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
