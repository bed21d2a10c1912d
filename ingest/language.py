"""Which language a text is in, and how common a word is in it."""

from functools import cache
from math import log10
from typing import Any

# Languages that have a stemmer. Leaving out their close relatives keeps short samples right.
STEMMED = ("ar", "ca", "da", "de", "el", "en", "es", "eu", "fi", "fr", "it", "nl", "pt", "ro", "ru", "sv", "tr")


def detect_language(sample: str) -> str:
    return str(_identifier().classify(sample)[0])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(STEMMED)
    return identifier


def word_frequency(word: str, language: str, *, rare_too: bool = False) -> float:
    """On the Zipf scale: 7 is "the", 3 is once in a million words. Rarer ones are 0 unless `rare_too`."""
    frequency = _frequencies(language, "best" if rare_too else "small").get(word.casefold())
    return 9 + log10(frequency) if frequency else 0.0


@cache
def _frequencies(language: str, size: str) -> dict[str, float]:
    import wordfreq  # Slow to import, and most commands never need it.

    return wordfreq.get_frequency_dict(language, size) if language in wordfreq.available_languages() else {}
