"""An edition's sections: which passages stand under each heading, and what each heading means."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from atlas.encoders import Embedder, Floats, cosines
from atlas.library.vector_cache import cached_or_embedded
from ingest import Passage


class Headings:
    """A section is a run of passages of one document under one heading. `of` gives each passage's section."""

    def __init__(self, passages: Sequence[Passage], cache_folder: Path, embedder: Callable[[], Embedder]) -> None:
        self._cache_folder, self._embedder = cache_folder, embedder
        under = [(passage.document, passage.heading) for passage in passages]
        opens = np.array([number == 0 or under[number - 1] != key for number, key in enumerate(under)])
        self.first = np.flatnonzero(opens)
        self.of = np.cumsum(opens) - 1
        self.texts = [under[number][1] for number in self.first]

    def cosines(self, vector: Floats) -> Floats:
        return cosines(self._vectors, vector)

    @cached_property
    def _vectors(self) -> Floats:
        return cached_or_embedded(self._cache_folder, self._embedder(), self.texts)
