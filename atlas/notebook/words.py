"""Reads a short text in Spanish, English, Catalan or French: its language, its search keys and its cues."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from atlas.messages import Language
from ingest import language as general
from ingest.language import fold_accents, search_keys, word_frequency

LISTS = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))
LANGUAGES: dict[str, str] = LISTS["languages"]

_WORD_IN_MID_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]{2,}")


def language_of(text: str) -> str:
    return general.language_of(text, dict.fromkeys(LANGUAGES, 0.0))


def content_words(text: str) -> list[str]:
    return general.content_words(text, language_of(text))


def message_language(text: str) -> Language:
    """Of the two languages that Atlas writes, the one for the author of this text."""
    return "es" if language_of(text) in ("es", "ca") else "en"


def distinctive_words(text: str) -> list[str]:
    """The rarest in the language first."""
    language = language_of(text)
    spelled = dict.fromkeys(word for word in content_words(text) if word.isalpha())
    return sorted(spelled, key=lambda word: word_frequency(word, language))


def stored_keys(text: str, keywords: str = "") -> str:
    """Each key names its language, so that one language's endings are never cut from another's words."""
    language = language_of(text)
    own = [key for word in content_words(text) for key in _keys(word, language)]
    added = {key for word in content_words(keywords) for key in _keys(word, language)}
    return " ".join([*own, *sorted(added.difference(own))])


def language_of_keys(keys: str) -> str:
    return keys.partition(":")[0]


def asked_keys(question: str) -> list[list[str]]:
    """For each word, the keys that it would have in a note of any language."""
    return [[key for code in LANGUAGES for key in _keys(word, code)] for word in dict.fromkeys(content_words(question))]


def name_keys(question: str) -> list[str]:
    """The keys of the words that are capitalised in mid-sentence."""
    names = [word for word in _WORD_IN_MID_SENTENCE.findall(question) if word.istitle()]
    return [key for name in names for code in LANGUAGES for key in _keys(name.lower(), code)]


def opening(text: str, characters: int) -> str:
    """The whole text if it fits, or else as many words as do and an ellipsis."""
    if len(text) <= characters:
        return text
    return (text[:characters].rpartition(" ")[0] or text[: characters - 1]).rstrip(",;:") + "…"


def has_cue(kind: Literal["complaint", "thanks", "health"], text: str) -> bool:
    return bool(_cue(kind).search(fold_accents(text).replace("’", "'")))


def _keys(word: str, language: str) -> list[str]:
    endings = LISTS["singulars"].get(language, {}).items()
    forms = [word, *(word.removesuffix(plural) + singular for plural, singular in endings if word.endswith(plural))]
    return list(dict.fromkeys(f"{language}:{key}" for form in forms for key in search_keys(form, language)))


@cache
def _cue(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(LISTS['cues'][kind])})\b")
