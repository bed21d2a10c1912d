"""An edition as a sequence of stems: where each stands, and how predictable a run of them is."""

import re
import threading
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import count
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from atlas.library import Edition
from atlas.library.word_index import Integers
from ingest.language import search_keys, word_frequency
from ingest.progress import Progress, ignore

WORDS = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))
_OLDER = WORDS["older"]
_TODAY = {(tongue, old): new for tongue, own in _OLDER.items() for new, olds in own["words"].items() for old in olds}
CLAUSE_ENDS = ',;:.!?¡¿()"“”«»—–\n'
_CLAUSE_BREAK = re.compile(rf"""[{CLAUSE_ENDS}]|(?<=\s)[‘']|['’](?=\s)""")
_OPENING_MARK = re.compile(r"""[“«‘]|(?<![^\s(—])["']""")
_CLOSING_MARK = re.compile(r"""[”»]|(?<=\S)["'’](?!\w)""")
_COMMON = 4.0  # On the Zipf scale.


@lru_cache(maxsize=100_000)
def stem_of(word: str, language: str) -> str:
    word = word.lower()
    if language in _OLDER and word_frequency(word, language) < _COMMON:
        ending = _OLDER[language]["ending"]
        word = word if (language, word) in _TODAY else re.sub(ending["older"], ending["today"], word)
    return search_keys(_TODAY.get((language, word), word), language)[0]


class Stems:
    """It lives in memory, beside the edition's word index, whose positions it shares.

    `breaks`, `opens` and `closes` say for each position whether a clause ends just before it, and whether quotation
    marks open or close there. `introduces` says whether speech may start there, and `clauses` numbers the clauses.
    The last position is the end of the book.
    """

    def __init__(self, edition: Edition) -> None:
        self.words, self.language = edition.word_index, edition.info.language
        numbers: dict[str, int] = defaultdict(count().__next__)
        by_form = np.array([numbers[stem_of(form, self.language)] for form in self.words.forms], dtype=np.int32)
        self._numbers, self.ids = dict(numbers), by_form[self.words.ids]
        self._order = np.argsort(self.ids, kind="stable")
        self._bounds = np.cumsum([0, *np.bincount(self.ids)])
        self.breaks, self.opens, self.closes = map(self._preceded_by, (_CLAUSE_BREAK, _OPENING_MARK, _CLOSING_MARK))
        self.introduces = self.opens | self._preceded_by(re.compile(":"))
        self.breaks[[0, -1]] = True
        self.clauses = np.cumsum(self.breaks, dtype=np.int32)
        self.form_counts = np.bincount(self.words.ids)

    def _preceded_by(self, sign: re.Pattern[str]) -> NDArray[np.bool_]:
        preceded = np.zeros(len(self) + 1, dtype=bool)
        preceded[np.searchsorted(self.words.starts, [found.start() for found in sign.finditer(self.words.text)])] = True
        return preceded

    def __len__(self) -> int:
        return len(self.ids)

    def number(self, stem: str) -> int:
        """-1 if the book lacks it."""
        return self._numbers.get(stem, -1)

    def positions(self, number: int) -> Integers:
        return self._order[slice(*self._bounds[number : number + 2]) if number >= 0 else slice(0)]

    def at(self, positions: Integers) -> Integers:
        return np.take(self.ids, positions, mode="clip").astype(np.intp)

    def count(self, run: Sequence[str]) -> int:
        """How often those stems stand in a row."""
        numbers = list(map(self.number, run))
        rarest = min(range(len(run)), key=lambda at: len(self.positions(numbers[at])))
        found = self.positions(numbers[rarest])
        for at, number in enumerate(numbers):
            found = found if at == rarest else found[self.at(found + at - rarest) == number]
        return len(found)


_built: WeakKeyDictionary[Edition, Stems] = WeakKeyDictionary()
_building = threading.Lock()


def stems_of(edition: Edition, progress: Progress = ignore) -> Stems:
    with _building:
        if edition not in _built:
            progress("Indexing words", 0, 0)
            _built[edition] = Stems(edition)
        return _built[edition]
