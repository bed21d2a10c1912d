"""A converted model's tokenizer, in two sizes that give the same tokens.

A multilingual vocabulary takes most of a second to load, with Python's lock held, and 300 MB to keep. Over half of it
is in other scripts, which a text in the Latin one can never match.
"""

import hashlib
import json
import threading
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import regex
from tokenizers import Tokenizer

_WHOLE, _LATIN = "tokenizer.json", "tokenizer-latin.json"
_OTHER_SCRIPT = regex.compile(r"[^\p{Latin}\p{Common}]")

_loaded: dict[bytes, Tokenizer] = {}
_loading = threading.Lock()


def write_tokenizers(tokenizer: Tokenizer, folder: Path) -> None:
    described = json.loads(tokenizer.to_str())
    # A text that spells `<mask>` is only text. Without these, related models also share one tokenizer.
    described["added_tokens"] = [token for token in described["added_tokens"] if not token["special"]]
    (folder / _WHOLE).write_text(json.dumps(described, ensure_ascii=False), encoding="utf-8")
    if (model := described["model"])["type"] == "Unigram":
        # Emptied and not removed, since a piece's id is its position.
        model["vocab"] = [("" if _OTHER_SCRIPT.search(piece) else piece, score) for piece, score in model["vocab"]]
    (folder / _LATIN).write_text(json.dumps(described, ensure_ascii=False), encoding="utf-8")


class Tokenizers:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._latin = _shared(folder / _LATIN)

    def for_texts(self, texts: Iterable[str]) -> Tokenizer:
        normalize = self._latin.normalizer.normalize_str if self._latin.normalizer else str
        is_latin = all(text.isascii() or not _OTHER_SCRIPT.search(normalize(text)) for text in texts)
        return self._latin if is_latin else self._whole

    @cached_property
    def _whole(self) -> Tokenizer:
        return _shared(self._folder / _WHOLE)


def _shared(path: Path) -> Tokenizer:
    """Both default models have the same."""
    digest = hashlib.sha256(path.read_bytes()).digest()
    with _loading:
        if digest not in _loaded:
            _loaded[digest] = Tokenizer.from_file(str(path))
        return _loaded[digest]
