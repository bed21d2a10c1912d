"""One ingest of a corpus, as it is read back."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError, computed_field

from atlas.encoders import Embedder, Encoders
from atlas.library.headings import Headings
from atlas.library.keyword_index import Keywords
from atlas.library.nomenclature import Nomenclature, in_language, well_known_names
from atlas.library.notation import Notation
from atlas.library.proper_names import ProperNames
from atlas.library.quotes import Quote, citation, places_within
from atlas.library.references import Located, References, WideReferenceError
from atlas.library.storage import (
    CHECKSUMS,
    FORMAT,
    KEYWORDS,
    ON_SERVER,
    RECORD,
    TEXTS,
    VECTORS,
    DamagedIndexError,
    DamagedRecordError,
    read_versioned,
)
from atlas.library.texts import Texts
from atlas.library.vocabulary import Vocabulary
from atlas.library.word_index import WordIndex
from atlas.messages import Language, Localized
from corpora import Source
from ingest import Span, sentences

if TYPE_CHECKING:
    from atlas.library.vectors import Vectors

# What reading a cut or overwritten index file raises.
_UNREADABLE = (OSError, ValueError, EOFError, KeyError)


class CorpusInfo(BaseModel, frozen=True):
    """What an edition says of itself. `translation_of` is no part of that: a listing fills it in from the link."""

    format: int = FORMAT
    name: str
    edition: str
    title: str
    language: str
    rights: str
    source: Source = Source()
    examples: list[str]
    glossary: dict[str, str] = {}
    parts: dict[str, str] = {}
    places: dict[str, str] = {}
    names: list[str] = []
    embedder: str
    documents: int
    paragraphs: int
    passages: int
    words: int
    localized_warnings: list[Localized] = []
    ingested: datetime
    translation_of: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def warnings(self) -> list[str]:
        return [warning.en for warning in self.localized_warnings]


class Edition:
    """The indexes load when first used: Chroma alone takes a second to import."""

    def __init__(self, folder: Path, chroma_url: str | None, encoders: Encoders | None = None) -> None:
        self._encoders = encoders or Encoders()
        self.folder = folder
        self.chroma_url = chroma_url
        try:
            self.info = CorpusInfo.model_validate(read_versioned(folder / RECORD))
        except ValidationError as error:
            raise DamagedRecordError(folder / RECORD) from error
        self.texts = Texts(folder / TEXTS)
        self._opening = threading.RLock()
        self._vectors: tuple[int, Vectors] | None = None

    @property
    def embedder(self) -> Embedder:
        """The one that made its vectors, whatever the settings now name."""
        return self._encoders.embedder(self.info.embedder)

    @property
    def has_vectors(self) -> bool:
        return (self.folder / VECTORS).exists()

    @property
    def vectors_are_misplaced(self) -> bool:
        """Embedded although a server is set, or the other way round."""
        return self.has_vectors and (self.folder / VECTORS / ON_SERVER).exists() != bool(self.chroma_url)

    @cached_property
    def keywords(self) -> Keywords:
        try:
            return Keywords(self.folder / KEYWORDS, self.info.language)
        except _UNREADABLE as error:
            raise DamagedIndexError(self.info.name, error) from error

    @property
    def vectors(self) -> "Vectors":
        """Opened again when another process has rebuilt them."""
        from atlas.library.vectors import Vectors

        folder = self.folder / VECTORS
        try:
            built = (folder / CHECKSUMS).stat().st_mtime_ns
        except OSError as error:
            raise DamagedIndexError(self.info.name, error) from error
        with self._opening:
            if self._vectors is None or self._vectors[0] != built:
                self.close()
                self._vectors = built, Vectors(folder, self.info.name, self.chroma_url)
            return self._vectors[1]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        try:
            return Vocabulary(self.folder / VECTORS)
        except _UNREADABLE as error:
            raise DamagedIndexError(self.info.name, error) from error

    @cached_property
    def headings(self) -> Headings:
        return Headings(self.texts.passages(), self.folder.parents[1], lambda: self.embedder)

    @cached_property
    def nomenclature(self) -> Nomenclature:
        info = self.info
        return Nomenclature(info.glossary, info.parts, info.places, info.names).with_catalog(info.title, info.language)

    @cached_property
    def names(self) -> list[str]:
        """What readers call the book."""
        title = self.info.title
        return [title, *(self.nomenclature.names or well_known_names(f"{self.info.name} {title}", self.headings.texts))]

    def parts(self, language: Language) -> dict[str, str]:
        """The name of each part, by its reference: those of the manifest, and those that any scripture has."""
        return self.references.scripture.parts(language) | in_language(self.nomenclature.parts, language)

    @cached_property
    def proper_names(self) -> ProperNames:
        return ProperNames(self.texts, self.keywords)

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.nomenclature)

    @cached_property
    def references(self) -> References:
        return References(self.info.name, self.texts.places(), self.texts.titles(), self.notation)

    @cached_property
    def paragraphs(self) -> list[Located]:
        """In the book's order, each whole even where it runs over a page."""
        runs = groupby(self.references.places, lambda at: (at.document, at.place.paragraph))
        places = ((document, [at.place for at in run]) for (document, _), run in runs)
        return [Located(document, replace(parts[0], end=parts[-1].end)) for document, parts in places]

    def find(self, quote: Quote) -> Quote | None:
        """A quote of any edition as this one has it: in the same place, or where its document has those words once."""
        try:
            text = self.texts.document(quote.document).text
        except KeyError:
            return None
        if text[quote.start : quote.end] == quote.text:
            return self.quote(quote.document, quote.start, quote.end)
        start = text.find(quote.text)
        return self.quote(quote.document, start, start + len(quote.text)) if text.count(quote.text) == 1 else None

    def paragraphs_over(self, document: str, start: int, end: int) -> range:
        """The positions in `paragraphs` of those that reach into that text."""
        low, high = self._paragraphs_by_document.get(document, (0, 0))
        first = bisect_right(self.paragraphs, start, low, high, key=lambda at: at.place.end)
        return range(first, bisect_left(self.paragraphs, end, low, high, key=lambda at: at.place.start))

    def sentences(self, document: str, start: int, end: int) -> list[Span]:
        """Those of the paragraphs that reach into that text."""
        text = self.texts.document(document).text
        places = (self.paragraphs[position].place for position in self.paragraphs_over(document, start, end))
        return [
            Span(place.start + span.start, place.start + span.end)
            for place in places
            for span in sentences(text[place.start : place.end])
        ]

    def whole_sentences(self, document: str, start: int, end: int) -> Quote:
        """That text, widened to the ends of its sentences."""
        over = [span for span in self.sentences(document, start, end) if span.start < end and start < span.end]
        return self.quote(document, over[0].start, over[-1].end)

    def paragraph_texts(self) -> Iterator[tuple[int, str]]:
        """Each passage, cut where it holds several paragraphs. With each piece comes its paragraph's position."""
        for passage in self.texts.passages():
            for position in self.paragraphs_over(passage.document, passage.start, passage.end):
                place = self.paragraphs[position].place
                piece = replace(passage, start=max(place.start, passage.start), end=min(place.end, passage.end))
                yield position, self.texts.text_of(piece)

    @cached_property
    def _paragraphs_by_document(self) -> dict[str, tuple[int, int]]:
        bounds: dict[str, tuple[int, int]] = {}
        for position, at in enumerate(self.paragraphs):
            bounds[at.document] = (bounds.get(at.document, (position,))[0], position + 1)
        return bounds

    @cached_property
    def word_index(self) -> WordIndex:
        return WordIndex(self.texts.documents())

    def close(self) -> None:
        """An open file keeps its disk space after it is deleted."""
        with self._opening:
            if self._vectors:
                self._vectors[1].close()
            self._vectors = None
        vars(self).pop("vocabulary", None)

    def quote(self, document_name: str, start: int, end: int) -> Quote:
        document = self.texts.document(document_name)
        return Quote.model_validate(
            {
                "corpus": self.info.name,
                "edition": self.info.edition,
                "document": document.name,
                "title": document.title,
                "start": start,
                "end": end,
                "text": document.text[start:end],
                **citation(places_within(document.places, start, end)),
            }
        )

    def show(self, ref: str) -> Quote:
        """A quote is one slice, so verses that are listed within a chapter come with those between them."""
        runs = self.references.runs(ref)
        starts = [run[0] for run in runs]
        if len({(at.document, at.place.paragraph.rpartition(":")[0]) for at in starts}) > 1:
            raise WideReferenceError(ref, starts[0].place, runs[-1][-1].place)
        return self._over(ref, [at for run in runs for at in run])

    def show_each(self, ref: str) -> list[Quote]:
        return [self._over(ref, run) for run in self.references.runs(ref)]

    def _over(self, ref: str, places: list[Located]) -> Quote:
        if len({at.document for at in places}) > 1:
            raise WideReferenceError(ref, places[0].place, places[-1].place)
        start, end = min(at.place.start for at in places), max(at.place.end for at in places)
        return self.quote(places[0].document, start, end)
