"""One ingest of a corpus, as it is read back."""

import json
from datetime import datetime
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from atlas.errors import AtlasError, require_format
from atlas.library.quotes import Quote, citation, places_within
from atlas.library.references import resolve
from atlas.library.texts import Texts
from atlas.library.vocabulary import Vocabulary

if TYPE_CHECKING:
    from atlas.library.keywords import Keywords
    from atlas.library.vectors import Vectors

FORMAT = 1
RECORD, TEXTS, KEYWORDS, VECTORS = "edition.json", "text.sqlite", "keywords", "vectors"


class CorpusInfo(BaseModel, frozen=True):
    """What an edition says of itself."""

    format: int = FORMAT
    name: str
    edition: str
    title: str
    language: str
    rights: str
    examples: list[str]
    glossary: dict[str, str] = {}
    embedder: str
    documents: int
    paragraphs: int
    passages: int
    words: int
    warnings: list[str]
    ingested: datetime


def read_versioned(path: Path) -> dict[str, Any]:
    try:
        fields: dict[str, Any] = json.loads(path.read_bytes())
        version = fields["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise AtlasError(f"{path} is damaged. Restore a copy of it, or delete its folder and ingest again.") from error
    require_format(path, version, FORMAT)
    return fields


class Edition:
    """The indexes load when first used: Chroma alone takes a second to import."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.info = CorpusInfo.model_validate(read_versioned(folder / RECORD))
        self.texts = Texts(folder / TEXTS)

    @property
    def has_vectors(self) -> bool:
        return (self.folder / VECTORS).exists()

    @cached_property
    def keywords(self) -> "Keywords":
        from atlas.library.keywords import Keywords

        return Keywords(self.folder / KEYWORDS, self.info.language)

    @cached_property
    def vectors(self) -> "Vectors":
        from atlas.library.vectors import Vectors

        return Vectors(self.folder / VECTORS)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.folder / VECTORS)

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
        places = self.texts.places()
        found = resolve(ref, places)
        if not found:
            raise AtlasError(
                f"'{ref}' is not a reference in {self.info.name}, whose references run from "
                f"'{places[0].place.label}' to '{places[-1].place.label}'."
            )
        first, last = found[0], found[-1]
        if first.document != last.document:
            raise AtlasError(
                f"'{ref}' matches several documents, from '{first.place.label}' to '{last.place.label}'. "
                "Give more of the reference."
            )
        # A reference that recurs further on must not drag in all that lies between.
        run = takewhile(set(found).__contains__, places[places.index(first) :])
        return self.quote(first.document, first.place.start, max(at.place.end for at in run))
