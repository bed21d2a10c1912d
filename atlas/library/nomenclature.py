"""What readers call a book, its parts and its terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from corpora import catalog, printed_pages
from ingest.language import language_of


@dataclass(frozen=True, slots=True)
class Nomenclature:
    """The manifest's fields of the same names. `book` is the catalog's name for it, if it is in the catalog."""

    glossary: Mapping[str, str] = field(default_factory=dict)
    parts: Mapping[str, str] = field(default_factory=dict)
    places: Mapping[str, str] = field(default_factory=dict)
    names: Sequence[str] = ()
    book: str | None = None

    def with_catalog(self, title: str, language: str) -> "Nomenclature":
        """A book of the catalog also has the words that the catalog has gained since it was ingested."""
        for book, listed in catalog().items():
            if (listed.title, listed.language) == (title, language):
                return Nomenclature(
                    {**listed.glossary, **self.glossary},
                    {**listed.parts, **self.parts},
                    {**listed.places, **self.places},
                    list(dict.fromkeys([*self.names, *listed.names])),
                    book,
                )
        return self

    def pages(self) -> dict[tuple[int, int], str]:
        return printed_pages(self.book) if self.book else {}


def in_language(named: Mapping[str, str], language: str) -> dict[str, str]:
    """For each thing that has several names, the first that is in that language, or else the first of all."""
    chosen: dict[str, str] = {}
    for name, thing in named.items():
        if thing not in chosen or language_of(chosen[thing]) != language == language_of(name):
            chosen[thing] = name
    return chosen
