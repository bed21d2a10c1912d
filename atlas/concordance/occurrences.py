"""Finds every place where a word or a phrase stands."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from atlas.errors import AtlasError
from atlas.library import Scope
from atlas.library.word_index import Integers, WordIndex
from atlas.messages import say
from atlas.retrieval.phrases import tokens
from ingest import canonical
from ingest.language import search_keys, split_words

MAX_TERM_CHARACTERS = 200
_POSSESSIVE = re.compile(r"[^'‘]*[sS]['’]")


@dataclass(frozen=True, slots=True)
class Occurrences:
    """`first` numbers the opening word of each, which has `length` words. `inside` marks the scope's words."""

    scope: Scope
    inside: NDArray[np.bool_]
    first: Integers
    length: int

    @property
    def index(self) -> WordIndex:
        return self.scope.edition.word_index

    @property
    def last(self) -> Integers:
        return self.first + (self.length - 1)


def find_occurrences(term: str, scope: Scope, *, stem: bool) -> Occurrences:
    """Whole words in any letter case. A phrase stays within a paragraph, and its punctuation must match."""
    if len(term) > MAX_TERM_CHARACTERS:
        raise AtlasError(say("mistake.long_term", most=MAX_TERM_CHARACTERS))
    term = canonical(term)
    words, starts, ends = split_words(term)
    if not words:
        raise AtlasError(say("mistake.empty_term"))
    if "*" in term:
        raise AtlasError(say("mistake.wildcard"))
    index, language = scope.edition.word_index, scope.edition.info.language
    inside = index.inside(scope.spans)
    first = np.flatnonzero(inside[: max(0, len(inside) - len(words) + 1)])
    for step, word in enumerate(words):
        first = first[_accepted_forms(word, index, language if stem else None)[index.ids[first + step]]]
    first = first[index.paragraphs[first] == index.paragraphs[first + len(words) - 1]]
    for step, ((_, end), (start, _)) in enumerate(pairwise(zip(starts, ends, strict=True))):
        gaps = list(map(index.text.__getitem__, map(slice, index.ends[first + step], index.starts[first + step + 1])))
        alike = {gap for gap in set(gaps) if _signs(gap) == _signs(term[end:start])}
        first = first[np.array([gap in alike for gap in gaps], dtype=bool)]
    if _POSSESSIVE.fullmatch(term):
        after = (index.text[end : end + 1] for end in index.ends[first + len(words) - 1])
        first = first[np.array([sign in {"'", "’"} for sign in after], dtype=bool)]
    return Occurrences(scope, inside, first, len(words))


def _accepted_forms(word: str, index: WordIndex, stem_language: str | None) -> NDArray[np.bool_]:
    if stem_language is None:
        return np.asarray(np.arange(len(index.forms)) == index.id_of.get(word.casefold(), -1))
    stem = search_keys(word.lower(), stem_language)[0]
    return np.array([stem in search_keys(form, stem_language) for form in index.forms], dtype=bool)


def _signs(gap: str) -> list[str]:
    """What stands between two words, typography and spacing aside."""
    return [token.key for token in tokens(gap)]
