"""Which language a text is in."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from ingest.language.frequency import word_frequency
from ingest.language.words import words

# Languages that have a stemmer. Leaving out their close relatives keeps short samples right.
STEMMED = ("ar", "ca", "da", "de", "el", "en", "es", "eu", "fi", "fr", "it", "nl", "pt", "ro", "ru", "sv", "tr")
# Languages with no stemmer that their script tells apart.
_BY_SCRIPT = ("he", "hi", "ja", "ko", "zh")
# What each language starts with, on the Zipf scale. Most who write to Atlas do so in English or Spanish.
_PRIORS = {"en": 3.0, "es": 3.0, "fr": 0.0, "pt": 0.0, "it": 0.0, "de": 0.0, "ca": 0.0}
_UNKNOWN_WORD = 2.5


def detect_language(sample: str) -> str:
    """Of a book, by its letters."""
    return str(_identifier().classify(sample)[0])


def language_of(text: str, priors: Mapping[str, float] = _PRIORS) -> str:
    """Of a sentence or less, where letters mislead: the language in which its words are most usual."""
    if "¿" in text or "¡" in text:
        return "es"
    found = words(text)
    return max(priors, key=lambda code: priors[code] + sum(max(_UNKNOWN_WORD, word_frequency(w, code)) for w in found))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(STEMMED + _BY_SCRIPT)
    return identifier
