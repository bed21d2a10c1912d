"""The books that a handout quotes, one record each: as plain references, BibTeX, RIS and CSL-JSON."""

import re
import tomllib
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import accumulate

from atlas.library import Quote
from atlas.messages import Language, say
from atlas.rendering.escaping import as_json, printable
from atlas.rendering.handout import Book, Handout
from ingest import canonical
from ingest.language import fold_accents, words

_BODIES = frozenset(tomllib.loads((files(__package__) / "authors.toml").read_text(encoding="utf-8"))["bodies"].split())
# Forms that both LaTeX and Zotero's importer read.
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"} | {"\\": r"{\textbackslash}", "~": r"\~{}", "^": r"\^{}"}
)


@dataclass(frozen=True, slots=True)
class Author:
    """A body, or anyone with a single name, has no `given` name."""

    family: str
    given: str = ""

    @classmethod
    def of(cls, written: str) -> "Author":
        """`Family, Given` says where a name parts, and braces say that it does not."""
        name = canonical(written)
        if re.fullmatch(r"\{.*\}", name):
            return cls(name[1:-1])
        if not _BODIES.isdisjoint(map(fold_accents, words(name))) or len(parts := name.split()) < 2:
            return cls(name)
        if "," in name:
            return cls(*map(str.strip, name.split(",", 1)))
        cut = next((n for n, part in enumerate(parts) if n and part.islower()), len(parts) - 1)
        return cls(" ".join(parts[cut:]), " ".join(parts[:cut]))

    def __str__(self) -> str:
        return f"{self.family}, {self.given}" if self.given else self.family


@dataclass(slots=True)
class _Record:
    """`places` says of each reference whether it was only ever a doubtful answer."""

    key: str
    book: Book
    places: dict[str, bool] = field(default_factory=dict)
    editions: dict[str, None] = field(default_factory=dict)

    @property
    def authors(self) -> list[Author]:
        return list(map(Author.of, self.book.source.authors))

    def note(self, language: Language) -> str:
        doubtful = f" ({say('confidence.doubtful')[language].lower()})"
        places = "; ".join(ref + doubtful * is_doubtful for ref, is_doubtful in self.places.items())
        return say("export.quoted_at", places=places, editions=", ".join(self.editions))[language]


def references(handout: Handout) -> list[str]:
    """Author and date, as far as the manifest gives them."""
    lines = []
    for record in _records(handout):
        source = record.book.source
        # The title takes the place of an author who is not named.
        opening, *rest = filter(None, ["; ".join(map(str, record.authors)), record.book.title])
        parts = [f"{opening} ({source.year})" if source.year else opening, *rest, source.edition, source.publisher]
        lines.append(" ".join(f"{part.removesuffix('.')}." for part in parts if part))
    return sorted(lines, key=fold_accents)


def as_bibtex(handout: Handout) -> str:
    entries = []
    for record in _records(handout):
        source = record.book.source
        # A second pair of braces keeps a name whole, and a title in its letter case.
        fields = {
            "author": " and ".join(_latex(str(a)) if a.given else f"{{{_latex(a.family)}}}" for a in record.authors),
            "title": f"{{{_latex(record.book.title)}}}",
            "edition": _latex(source.edition),
            "publisher": _latex(source.publisher),
            "year": source.year,
            "note": _latex(record.note(handout.language)),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        entries.append(f"@book{{{record.key},\n{lines}}}\n")
    return printable("\n".join(entries))


def as_ris(handout: Handout) -> str:
    lines = []
    for record in _records(handout):
        source = record.book.source
        fields = [
            ("TY", "BOOK"),
            # An importer parts a name at its first comma.
            *(("AU", author if author.given else author.family.replace(",", "")) for author in record.authors),
            ("TI", record.book.title),
            ("ET", source.edition),
            ("PB", source.publisher),
            ("PY", source.year),
            ("N1", record.note(handout.language)),
        ]
        lines += [*(f"{tag}  - {printable(canonical(str(value)))}" for tag, value in fields if value), "ER  - ", ""]
    return "\r\n".join(lines)


def as_csl_json(handout: Handout) -> str:
    items = []
    for record in _records(handout):
        source = record.book.source
        item = {
            "id": record.key,
            "type": "book",
            "title": record.book.title,
            "author": [
                {"family": a.family, "given": a.given} if a.given else {"literal": a.family} for a in record.authors
            ],
            "issued": {"date-parts": [[source.year]]} if source.year else None,
            "edition": source.edition,
            "publisher": source.publisher,
            "note": record.note(handout.language),
        }
        items.append({name: value for name, value in item.items() if value})
    return as_json(items) + "\n"


def _records(handout: Handout) -> list[_Record]:
    records: dict[tuple[str, str], _Record] = {}
    keys: Counter[str] = Counter()

    def cite(quote: Quote, book: Book, *, is_doubtful: bool) -> None:
        if (record := records.get((quote.corpus, book.title))) is None:
            letters = unicodedata.normalize("NFKD", quote.corpus).encode("ascii", "ignore").decode().lower()
            keys[key := "-".join(re.findall(r"[a-z0-9]+", letters)) or "source"] += 1
            record = records[quote.corpus, book.title] = _Record(f"{key}:{keys[key]}" if keys[key] > 1 else key, book)
        record.places[quote.ref] = record.places.get(quote.ref, True) and is_doubtful
        record.editions[f"{quote.corpus} {quote.edition}"] = None

    for row in handout.rows:
        is_doubtful, beside = row.cells.get("confidence") == "doubtful", handout.beside(row.quote)
        cite(row.quote, row.book, is_doubtful=is_doubtful)
        for quote in beside.counterparts:
            cite(quote, beside.book or Book(quote.corpus), is_doubtful=is_doubtful)
    return list(records.values())


def _latex(text: str) -> str:
    """Two hyphens would become a dash. BibTeX counts even an escaped brace, so an odd one gets an unseen partner."""
    escaped = re.sub("-(?=-)", "-{}", canonical(text).translate(_LATEX))
    depths = list(accumulate((character == "{") - (character == "}") for character in text))
    if min(depths, default=0) < 0 or depths[-1:] > [0]:
        return re.sub(r"\\[{}]", lambda brace: r"\{\vphantom{\}}" if brace[0] == r"\{" else r"\vphantom{\{}\}", escaped)
    return escaped
