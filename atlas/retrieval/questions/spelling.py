"""Mends typing mistakes and phone spelling, against the corpus's words and the language's."""

import re
from collections.abc import Sequence
from functools import lru_cache

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from atlas.library import Edition
from atlas.retrieval.questions.grammar import LANGUAGES, grammar_of
from atlas.retrieval.questions.lexicon import lemmas
from ingest.language import WORD, common_words, fold_accents, word_frequency, words

# A quotation, a reference and an abbreviation are left as they were typed.
_LOOSE_WORD = regex.compile(rf"""["“«][^"”»]*["”»]|(?<![\w.'’-])(?P<word>{WORD.pattern})(?![\w'’-]|\.\w)""")
_ACCENTS = dict(zip("aeiou", "áéíóú", strict=True))
_SHORTEST, _LONG = 4, 8
_SHORTLIST = 60
# The rest are on the Zipf scale. A word this usual is taken as meant, and one this rare may be anyone's slip.
_USUAL, _RARE = 3.3, 2.0
# A word of the corpus is at least this likely, and ten times more if the corpus is in the question's language.
_IN_THE_CORPUS = 4.0
# How much more usual a word must be than the one typed, for each kind of difference between them.
_ACCENT_COST, _SOUND_COST, _EDIT_COST = 1.0, 1.4, 2.5


def mend(text: str, language: str, edition: Edition, titles: Sequence[str]) -> tuple[str, dict[str, str]]:
    """The mended text, and each word that changed in more than its accents. `titles` name the selected books."""
    mended: dict[str, str] = {}

    def replaced(found: regex.Match[str]) -> str:
        typed = found["word"]
        if not typed or language not in LANGUAGES or typed.lower() in words(" ".join(titles)):
            return found[0]
        is_first = not words(text[: found.start()].rpartition(".")[2])
        meant = _meant(typed.lower(), language, edition, is_name=not typed.islower() and not is_first)
        if meant == typed.lower():
            return typed
        if fold_accents(meant) != fold_accents(typed):
            mended[typed] = meant
        return meant if typed.islower() else meant.capitalize()

    return _LOOSE_WORD.sub(replaced, text), mended


def _meant(word: str, language: str, edition: Edition, *, is_name: bool) -> str:
    if not is_name and word in (shorthand := grammar_of(language).spelling.shorthand):
        return shorthand[word]
    if len(word) < _SHORTEST or not word.isalpha():
        return word
    is_in_the_corpus = len(edition.keywords.postings(word).holders) > 0
    if is_in_the_corpus and language != edition.info.language:
        return word
    if language == "es" and word.isascii() and (accented := _accented(word)) != word:
        return accented
    if is_in_the_corpus or word_frequency(word, language) >= _USUAL:
        return word
    if (language == "es" and lemmas(word)) or edition.proper_names.spellings(word)[0]:
        return word
    # No list has every verb with every pronoun attached.
    if word_frequency(re.sub(grammar_of(language).spelling.attached, "", fold_accents(word)), language) >= _USUAL:
        return word
    glossed = words(" ".join([*edition.nomenclature.glossary, *edition.nomenclature.names]))
    if {fold_accents(word[:end]) for end in (None, -1, -2)} & set(map(fold_accents, glossed)):
        return word
    own = [*glossed, *(edition.vocabulary.words if edition.has_vectors else ())]
    return _likeliest(word, language, own, is_name=is_name, is_native=language == edition.info.language)


def _accented(word: str) -> str:
    forms = [word[:at] + _ACCENTS[letter] + word[at + 1 :] for at, letter in enumerate(word) if letter in _ACCENTS]
    return max([word, *forms], key=lambda form: word_frequency(form, "es") - _ACCENT_COST * (form != word))


def _likeliest(word: str, language: str, own: list[str], *, is_name: bool, is_native: bool) -> str:
    """The noisy channel: how usual each near word is, less the cost of mistyping it so."""
    typed = word_frequency(word, language, rare_too=True)
    # A name that the book lacks is seldom a slip, and a short one is an edit away from some other word.
    most_edits = 0 if typed >= _RARE else 1 + (len(word) >= _LONG) - is_name
    scores = {word: typed or -float("inf")}
    # The language has few names, and would turn an unknown one into some common word.
    for choices, floor in [(own, _IN_THE_CORPUS + is_native), ([] if is_name else _common(language), 0.0)]:
        for near, _, _ in process.extract(word, choices, scorer=OSA.distance, score_cutoff=3, limit=_SHORTLIST):
            edits = OSA.distance(_sound(word, language), _sound(near, language))
            edits = min(edits, OSA.distance(fold_accents(word), fold_accents(near)))
            if edits <= most_edits:
                score = max(floor, word_frequency(near, language)) - (edits * _EDIT_COST or _SOUND_COST)
                scores[near] = max(score, scores.get(near, score))
    return max(scores, key=scores.__getitem__)


@lru_cache(maxsize=len(LANGUAGES))
def _common(language: str) -> list[str]:
    return [word for word in common_words(language) if word.isalpha()]


def _sound(word: str, language: str) -> str:
    word = fold_accents(word)
    for letters, sound in grammar_of(language).spelling.sounds:
        word = re.sub(letters, sound, word)
    return word
