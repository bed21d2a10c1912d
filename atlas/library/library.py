"""The corpora of one home, and which edition of each is published."""

import json
import os
import re
import shutil
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from atlas.errors import AtlasError
from atlas.library.edition import FORMAT, KEYWORDS, RECORD, VECTORS, Edition, read_versioned
from ingest import Progress

if TYPE_CHECKING:
    from ingest.corpus import Corpus

_POINTER = "published.json"
_NAME = re.compile(r"\w[\w.-]{0,63}")


def corpus_name(name: str) -> str:
    """The name as stored. It becomes a folder, so it cannot be a path."""
    name = unicodedata.normalize("NFC", name)
    if not _NAME.fullmatch(name):
        raise AtlasError(
            f"'{name}' cannot name a corpus. Use up to 64 letters, digits, dots, hyphens and "
            "underscores, starting with a letter or a digit."
        )
    return name


class Library:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._open = lru_cache(maxsize=32)(Edition)

    def names(self) -> list[str]:
        return sorted(pointer.parent.name for pointer in self._root.glob(f"*/{_POINTER}"))

    def published(self, name: str) -> Edition:
        """The pointer is read every time, so that another process's ingest is seen at once."""
        name = corpus_name(name)
        edition = self._published_id(name)
        if edition is None:
            others = f"Installed: {', '.join(self.names())}." if self.names() else "None is installed yet."
            raise AtlasError(f"There is no corpus named '{name}'. {others} Add it with: atlas ingest {name} [PATH]")
        return self.edition(name, edition)

    def edition(self, name: str, edition: str) -> Edition:
        folder = self._editions(name) / edition
        if not (folder / RECORD).exists():
            raise AtlasError(
                f"Edition {edition} of {name} is no longer stored. Ingest the same files again to restore it."
            )
        return self._open(folder)

    def publish(self, corpus: "Corpus", embedder: str, cited: Callable[[], set[str]], progress: Progress) -> bool:
        """Build whatever the corpus's edition lacks and point at it; False if nothing was lacking.

        `cited` gives the editions whose text must outlive their replacement.
        """
        from atlas.library import building  # Chroma's import would slow every other command.

        home = self._root / corpus.name
        folder = self._editions(corpus.name) / building.edition_id(corpus, embedder)
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "ingest.lock"):
            before = self._published_id(corpus.name)
            if before == folder.name and all((folder / part).exists() for part in (KEYWORDS, VECTORS)):
                return False
            if not folder.exists():
                building.build_text(folder, corpus, embedder, progress)
            edition = Edition(folder)
            if not (folder / KEYWORDS).exists():
                building.build_keywords(edition, progress)
            if before is None:
                # Keyword search now is better than nothing, but worse than a finished edition.
                self._point_at(edition)
            if not edition.has_vectors:
                building.build_vectors(edition, home, progress)
            self._point_at(edition)
            # A turn in progress may be reading the edition just replaced, and be about to cite it.
            self._prune(corpus.name, whole={folder.name, before or folder.name}, text_only=cited())
        return True

    def _editions(self, name: str) -> Path:
        return self._root / name / "editions"

    def _published_id(self, name: str) -> str | None:
        pointer = self._root / name / _POINTER
        return str(read_versioned(pointer)["edition"]) if pointer.exists() else None

    def _point_at(self, edition: Edition) -> None:
        pointer = self._root / edition.info.name / _POINTER
        staging = pointer.with_suffix(".partial")
        with staging.open("w", encoding="utf-8") as file:
            json.dump({"format": FORMAT, "edition": edition.info.edition}, file)
            file.flush()
            os.fsync(file.fileno())
        staging.replace(pointer)

    def _prune(self, name: str, whole: set[str], text_only: set[str]) -> None:
        for folder in list(self._editions(name).iterdir()):
            if folder.name in whole:
                continue
            for doomed in [folder / KEYWORDS, folder / VECTORS] if folder.name in text_only else [folder]:
                if doomed.exists():
                    # Renamed first, so that a half-deleted folder is never taken for a whole one.
                    discarded = doomed.with_suffix(".discarded")
                    if doomed != discarded:
                        shutil.rmtree(discarded, ignore_errors=True)
                    shutil.rmtree(doomed.rename(discarded))
