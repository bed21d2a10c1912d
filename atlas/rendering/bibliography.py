"""The sources of some turns' quotes, as BibTeX and RIS: one entry for each document quoted."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from atlas.library import Quote
from atlas.turn import EditionUsed, Turn
from ingest import canonical

# BibTeX counts even an escaped brace, so braces are spelled out.
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_"}
    | {
        "\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}", "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}",
    }
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class _Entry:
    used: EditionUsed
    quotes: list[Quote]
    doubtful: set[str]

    @property
    def title(self) -> str:
        return self.quotes[0].title or self.quotes[0].document

    @property
    def note(self) -> str:
        refs = dict.fromkeys(
            quote.ref + " (doubtful)" * (quote.ref in self.doubtful)
            for quote in sorted(self.quotes, key=lambda quote: quote.start)
        )
        return f"Quoted at {'; '.join(refs)}. Atlas corpus {self.used.corpus}, edition {self.used.edition}"


def as_bibtex(turns: Sequence[Turn]) -> str:
    keys: Counter[str] = Counter()
    records = []
    for entry in _entries(turns):
        source = entry.used.source
        name = unicodedata.normalize("NFKD", f"{entry.used.corpus} {entry.quotes[0].document}").encode(
            "ascii", "ignore"
        )
        key = "-".join(re.findall(r"[a-z0-9]+", name.decode().lower())) or "source"
        keys[key] += 1
        fields = {
            "author": " and ".join(map(_latex, source.authors)),
            # The second pair of braces keeps a style from changing the letter case.
            "title": f"{{{_latex(entry.title)}}}",
            "booktitle": _latex(entry.used.title),
            "edition": _latex(source.edition),
            "publisher": _latex(source.publisher),
            "year": source.year,
            "note": _latex(entry.note),
        }
        lines = "".join(f"  {field} = {{{value}}},\n" for field, value in fields.items() if value)
        records.append(f"@incollection{{{key}{f':{keys[key]}' if keys[key] > 1 else ''},\n{lines}}}\n")
    return "\n".join(records)


def as_ris(turns: Sequence[Turn]) -> str:
    lines = []
    for entry in _entries(turns):
        source = entry.used.source
        fields = [
            ("TY", "CHAP"),
            *(("AU", author) for author in source.authors),
            ("TI", entry.title),
            ("T2", entry.used.title),
            ("ET", source.edition),
            ("PB", source.publisher),
            ("PY", source.year),
            ("N1", entry.note),
        ]
        lines += [*(f"{tag}  - {canonical(str(value))}" for tag, value in fields if value), "ER  - ", ""]
    return "\r\n".join(lines)


def _entries(turns: Sequence[Turn]) -> list[_Entry]:
    entries: dict[tuple[str, str, str], _Entry] = {}
    for turn in turns:
        for quote in turn.distinct_quotes():
            new = _Entry(turn.edition_of(quote.corpus), [], set())
            entry = entries.setdefault((quote.corpus, quote.edition, quote.document), new)
            entry.quotes.append(quote)
            if turn.confidence == "doubtful":
                entry.doubtful.add(quote.ref)
    return list(entries.values())


def _latex(text: str) -> str:
    """Two hyphens would become a dash."""
    return re.sub("-(?=-)", "-{}", canonical(text).translate(_LATEX))
