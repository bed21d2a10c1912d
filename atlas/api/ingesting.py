"""Adding, listing and removing corpora, which all owners share."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from atlas.api.home import Service
from atlas.encoders import Checker, Reranker
from atlas.errors import AtlasError, as_atlas_error, as_disk_error
from atlas.library import CorpusInfo, corpus_name
from atlas.library.originals import ocr_cache
from atlas.messages import Localized, say
from atlas.model.tokens import prepare_counting
from atlas.rendering.layout import link_summary
from corpora import catalog, catalog_name
from ingest.progress import Progress, ignore

SAMPLES = ("sample-es", "sample-en")

log = logging.getLogger(__name__)


class Ingested(CorpusInfo, frozen=True):
    """`changed` is false when the same input was already published."""

    changed: bool


class Ingesting(Service):
    def ingest(
        self,
        name: str,
        paths: Sequence[str | os.PathLike[str]] = (),
        *,
        language: str | None = None,
        encoding: str | None = None,
        password: str | None = None,
        progress: Progress = ignore,
        ocr: bool | None = None,
        skip_unreadable: bool = False,
        book: str | None = None,
    ) -> Ingested:
        """Publish a catalog corpus, or your own files, as the corpus `name`. `password` opens PDFs and zips.

        Scanned pages are recognised if Tesseract is installed, unless `ocr` says otherwise. With `skip_unreadable`,
        a file that cannot be read gives a warning and not an error. `book` is the catalog's name for a book that is
        to be installed under another.
        """
        from ingest.corpus import read_corpus  # It loads every reader, which a question never needs.

        name = corpus_name(name)
        publisher = self._home.publisher(name)
        publisher.refuse_other_spellings()  # Now, since recognising a scan already writes to the corpus's folder.
        files = [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        if book and book not in catalog():
            raise AtlasError(say("mistake.book", book=book, known=", ".join(catalog())))
        if not files:
            self._refuse_to_replace(name, book or name)
        with as_atlas_error(), as_disk_error(self._home.path):
            corpus = read_corpus(
                book or name,
                files,
                downloads=self._home.path / "downloads",
                progress=progress,
                language=language,
                encoding=encoding,
                password=password,
                ocr=ocr,
                ocr_cache=ocr_cache(self._home.library.root / name),
                skip_unreadable=skip_unreadable,
            )
            info, changed = publisher.publish(replace(corpus, name=name), self._home.settings.embedder, progress)
        self._prepare_models(progress)
        # An edition keeps the warnings of its first ingest, but a file may have been left out of this one.
        warnings = list(dict.fromkeys([*corpus.warnings, *(info.localized_warnings if changed else ())]))
        warnings += self._link(name, self._wanted_links(info, corpus.translation_of), progress)
        told = {"localized_warnings": warnings, "translation_of": self._home.links.all().get(name), "changed": changed}
        return Ingested(**info.model_dump() | told)

    def resume(self, corpus: str, progress: Progress = ignore) -> None:
        """Finish the indexes of a corpus whose ingest was cut short. Its files are not needed again."""
        self._home.publisher(corpus).repair(progress)
        self._prepare_models(progress)

    def needs_samples(self) -> bool:
        """Whether there is no corpus yet, or adding the samples was cut short."""
        library, names = self._home.library, self._home.library.names()
        with suppress(AtlasError):  # A damaged one is for the doctor.
            return not names or any(not library.published(name).has_vectors for name in SAMPLES if name in names)
        return False

    def add_samples(self, progress: Progress = ignore) -> None:
        """Ingest both samples. They can be read, counted and searched by keyword before any model is prepared."""
        from ingest.corpus import read_corpus

        home = self._home
        for name in sorted(set(SAMPLES) - set(home.library.names()), key=SAMPLES.index):
            with as_atlas_error():
                corpus = read_corpus(name, [], downloads=home.path / "downloads", progress=progress)
            home.publisher(name).publish_text(corpus, home.settings.embedder, progress)
        home.encoders.prepare(home.settings.embedder, progress)
        self._prepare_models(progress)
        for name in SAMPLES:
            home.publisher(name).repair(progress)

    def corpora(self) -> list[CorpusInfo]:
        links, editions = self._home.links.all(), self._home.library.all_published()
        return [one.info.model_copy(update={"translation_of": links.get(one.info.name)}) for one in editions]

    def disk_use(self, corpus: str) -> int:
        """In bytes, older editions included."""
        return self._home.library.disk_use(corpus)

    def remove(self, corpus: str, *, cited_too: bool = False) -> None:
        """Delete a corpus. An edition that a turn or a dossier quotes keeps its whole text, unless `cited_too`."""
        for notice in self._home.links.drop(corpus_name(corpus)):
            log.warning("%s", notice.en)
        self._home.publisher(corpus).remove(cited_too=cited_too)
        if (manifest := catalog().get(corpus)) and manifest.archive:
            (self._home.path / "downloads" / f"{manifest.archive.sha256}.zip").unlink(missing_ok=True)

    def _refuse_to_replace(self, name: str, book: str) -> None:
        """A name alone asks for the catalog's book, and not for the loss of the user's own corpus of that name."""
        title = None
        with suppress(AtlasError):  # There is none, or it is damaged and an ingest is the cure.
            title = self._home.edition(name).info.title
        if title and book in catalog() and title != catalog()[book].title:
            raise AtlasError(say("mistake.own_corpus", name=name, book=book))

    def _wanted_links(self, info: CorpusInfo, original: str | None) -> list[tuple[str, str]]:
        """A manifest names its original. Two books of the catalog are linked when the second of them arrives."""
        if not catalog_name(info.title, info.language):
            return [(info.name, original)] if original else []
        installed = {one.name: book for one in self.corpora() if (book := catalog_name(one.title, one.language))}
        return [
            (translation, other)
            for (translation, book), (other, its_book) in permutations(installed.items(), 2)
            if info.name in (translation, other)
            and catalog()[book].translation_of == its_book
            and translation not in self._home.links.all()
        ]

    def _link(self, name: str, wanted: list[tuple[str, str]], progress: Progress) -> list[Localized]:
        """Make the links that are wanted, and renew those that the corpus has. Returns any warnings."""
        links, warnings = self._home.links, []
        if wanted or links.partners(name):
            progress("Aligning", 0, 0)
        for translation, original in wanted:
            try:
                log.info("%s", link_summary(links.link(translation, original)).en)
            except AtlasError as error:
                warnings.append(say("link.not_made", corpus=translation, original=original, cause=error.localized))
        return [*warnings, *links.renew(name)]

    def _prepare_models(self, progress: Progress) -> None:
        """Fetch all that a turn will need, so that none has to reach the network for it."""
        Reranker.prepare(progress)
        try:
            prepare_counting()
            if self._home.settings.has_model:
                Checker.prepare(progress)
        except AtlasError as error:  # Only a model's turn needs these, and it tries again.
            log.warning("%s", error)
