"""Everything that changes a corpus on disk. Each change can be killed at any point, and repeated."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from atlas.errors import AtlasError, as_disk_error
from atlas.library import building
from atlas.library.edition import CorpusInfo, Edition
from atlas.library.health import damaged_indexes
from atlas.library.library import POINTER, Library, corpus_name
from atlas.library.storage import (
    DISCARDED,
    KEYWORDS,
    PARTIAL,
    RECORD,
    VECTORS,
    DamagedRecordError,
    changed_files,
    discard,
    read_versioned,
    write_durably,
)
from atlas.library.vector_cache import FILE_NAME as VECTOR_CACHE
from atlas.messages import say
from ingest import Progress

if TYPE_CHECKING:
    from ingest.corpus import Corpus

log = logging.getLogger(__name__)


class Publisher:
    """`cited` gives the editions of the corpus whose text saved turns quote, and which must outlive it."""

    def __init__(self, library: Library, name: str, cited: Callable[[], set[str]]) -> None:
        self._library = library
        self._name = corpus_name(name)
        self._cited = cited
        self._home = library.root / self._name
        self._editions = library.editions_folder(self._name)

    def publish(self, corpus: "Corpus", embedder: str, progress: Progress) -> tuple[CorpusInfo, bool]:
        """Build whatever the corpus's edition lacks and point at it. Also says whether anything was lacking."""
        folder = self._editions / building.edition_id(corpus, embedder)
        with self._alone():
            before = self._published_id()
            if folder.exists() and changed_files(folder):
                self._discard(folder, folder)
            if not folder.exists():
                building.build_text(folder, corpus, self._library.encoders.embedder(embedder), progress)
            edition = self._library.edition(self._name, folder.name)
            built = self._complete(edition, progress, early=before is None)
            self._point_at(folder.name)
            self._prune(keep=folder.name, wait=False)
        return edition.info, built or before != folder.name

    def repair(self, progress: Progress) -> bool:
        """Rebuild from the stored text whichever index is damaged or missing; False if none was."""
        with self._alone():
            edition = self._library.published(self._name)
            if changed_files(edition.folder):
                raise AtlasError(say("fault.text_damaged", corpus=self._name))
            for index in damaged_indexes(edition):
                self._discard(edition.folder / index, edition.folder)
            return self._complete(edition, progress, early=False)

    def remove(self) -> None:
        """Turns in progress finish first, since they may be about to cite it."""
        if not self._editions.exists():
            self._library.published(self._name)
        with self._alone():
            self._require_server()
            (self._home / POINTER).unlink(missing_ok=True)
            self._prune(keep=None, wait=True)
            (self._home / VECTOR_CACHE).unlink(missing_ok=True)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with as_disk_error(self._home):
            self._refuse_newer_formats()
            self._editions.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self._home / "ingest.lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                log.info("Waiting for another ingest of %s to finish.", self._name)
                lock.acquire()
            try:
                self._sweep()
                yield
            finally:
                with suppress(OSError, AtlasError):  # The next run sweeps again.
                    self._sweep()
                lock.release()

    def _refuse_newer_formats(self) -> None:
        for path in [self._home / POINTER, *self._editions.glob(f"*/{RECORD}")]:
            with suppress(OSError, DamagedRecordError):  # What is damaged or missing can be replaced.
                read_versioned(path)

    def _complete(self, edition: Edition, progress: Progress, *, early: bool) -> bool:
        if edition.vectors_are_misplaced:
            self._require_server()
            self._discard(edition.folder / VECTORS, edition.folder)
        lacking = [index for index in (KEYWORDS, VECTORS) if not (edition.folder / index).exists()]
        if KEYWORDS in lacking:
            building.build_keywords(edition, progress)
        if early:
            # Keyword search now is better than nothing, but worse than a finished edition.
            self._point_at(edition.info.edition)
        if VECTORS in lacking:
            building.build_vectors(edition, self._home, progress)
        return bool(lacking)

    def _published_id(self) -> str | None:
        """A damaged pointer is as good as none, and is about to be replaced."""
        with suppress(DamagedRecordError):
            return self._library.published_id(self._name)
        return None

    def _require_server(self) -> None:
        """Nothing is deleted unless the work on the server can follow."""
        if self._library.chroma_url:
            from atlas.library.vectors import greet  # Chroma takes a second to import.

            greet(self._library.chroma_url)

    def _point_at(self, edition: str) -> None:
        if self._published_id() != edition:
            write_durably(self._home / POINTER, {"edition": edition})

    def _prune(self, keep: str | None, *, wait: bool) -> None:
        """Without `wait`, an edition that is being read is left for the next time."""
        for folder in [folder for folder in self._editions.iterdir() if folder.name != keep]:
            with (
                suppress(Timeout),
                self._library.use_lock(self._name, folder.name) as lock,
                lock.write_lock(-1 if wait else 0),
            ):
                for doomed in [folder / KEYWORDS, folder / VECTORS] if folder.name in self._cited() else [folder]:
                    discard(doomed, self._library.chroma_url)
        self._library.close_deleted()

    def _discard(self, folder: Path, edition: Path) -> None:
        with self._library.use_lock(self._name, edition.name) as lock, lock.write_lock():
            discard(folder, self._library.chroma_url)
        self._library.close_deleted()

    def _sweep(self) -> None:
        """Delete what a killed or failed run left half made."""
        for pattern in (f"*{DISCARDED}", f"*{PARTIAL}", f"*/*{DISCARDED}", f"*/*{PARTIAL}"):
            for folder in list(self._editions.glob(pattern)):
                discard(folder, self._library.chroma_url)
        (self._home / POINTER).with_suffix(PARTIAL).unlink(missing_ok=True)
