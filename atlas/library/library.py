"""The corpora of one home, and which edition of each is published."""

import logging
import os
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import ReadWriteLock

from atlas.encoders import Encoders
from atlas.errors import AtlasError, as_disk_error
from atlas.library.edition import Edition
from atlas.library.storage import RECORD, DamagedRecordError, read_versioned
from atlas.messages import say

POINTER = "published.json"
NAME = re.compile(r"\w[\w.-]{0,63}")

log = logging.getLogger(__name__)


def corpus_name(name: str) -> str:
    """The name as stored. It becomes a folder, so it cannot be a path."""
    name = unicodedata.normalize("NFC", name)
    if not NAME.fullmatch(name):
        raise AtlasError(say("mistake.corpus_name", name=name))
    return name


class Library:
    def __init__(self, root: Path, chroma_url: str | None = None, encoders: Encoders | None = None) -> None:
        self.encoders = encoders or Encoders()
        self.root = root
        self.chroma_url = chroma_url
        self._open: dict[Path, Edition] = {}
        self._opening = threading.Lock()

    def names(self) -> list[str]:
        return sorted(pointer.parent.name for pointer in self.root.glob(f"*/{POINTER}"))

    def published_id(self, name: str) -> str | None:
        """The pointer is read every time, so that another process's ingest is seen at once."""
        try:
            return str(read_versioned(self.root / name / POINTER)["edition"])
        except FileNotFoundError:
            return None
        except KeyError as error:
            raise DamagedRecordError(self.root / name / POINTER) from error

    def published(self, name: str) -> Edition:
        name = corpus_name(name)
        return self.edition(name, self._required_id(name))

    def all_published(self) -> Iterator[Edition]:
        for name in self.names():
            with ExitStack() as held:
                try:
                    yield held.enter_context(self.borrowed(name))
                except DamagedRecordError as error:  # One damaged corpus must not hide the others.
                    log.warning("%s", error)
                except AtlasError:
                    if self.published_id(name):  # Otherwise it was removed just now.
                        raise

    def disk_use(self, name: str) -> int:
        size = 0
        for folder, _, files in os.walk(self.root / corpus_name(name)):
            with suppress(FileNotFoundError):  # An ingest may be renaming them.
                size += sum(Path(folder, file).stat().st_size for file in files)
        return size

    def edition(self, name: str, edition: str) -> Edition:
        folder = self.editions_folder(corpus_name(name)) / edition
        if not edition.isalnum() or not (folder / RECORD).exists():
            raise AtlasError(say("mistake.edition_gone", edition=edition, name=name))
        self.close_deleted()
        with self._opening:
            if folder not in self._open:
                self._open[folder] = Edition(folder, self.chroma_url, self.encoders)
            return self._open[folder]

    @contextmanager
    def borrowed(self, name: str) -> Iterator[Edition]:
        """The published edition, which no process will delete until the block ends."""
        name = corpus_name(name)
        while True:
            edition = self._required_id(name)
            with ExitStack() as held:
                with as_disk_error(self.root):
                    held.enter_context(held.enter_context(self.use_lock(name, edition)).read_lock())
                if self.published_id(name) == edition:  # Or it was replaced while this waited.
                    yield self.edition(name, edition)
                    return

    def use_lock(self, name: str, edition: str) -> "closing[ReadWriteLock]":
        """Shared by those who read an edition, and exclusive to whoever deletes from it."""
        return closing(ReadWriteLock(self.root / name / f"{edition}.lock", is_singleton=False))

    def close_deleted(self) -> None:
        """Let go of the files of editions that this or another process has pruned."""
        with self._opening:
            for folder, edition in list(self._open.items()):
                if not edition.has_vectors:
                    edition.close()
                if not folder.exists():
                    del self._open[folder]

    def stored_editions(self) -> list[Path]:
        """The folders of all whole editions, published or not. One that is being made or deleted has a suffix."""
        return sorted(folder for folder in self.root.glob("*/editions/*") if not folder.suffix)

    def editions_folder(self, name: str) -> Path:
        return self.root / name / "editions"

    def _required_id(self, name: str) -> str:
        if edition := self.published_id(name):
            return edition
        installed = ", ".join(self.names())
        others = say("mistake.installed", names=installed) if installed else say("mistake.none_installed")
        raise AtlasError(say("mistake.corpus", name=name, others=others))
