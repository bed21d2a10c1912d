"""Six books of the Bible in two languages, disturbed as two printings of one book would be."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

from atlas import Atlas, Quote

_DROPPED, _MERGED, _SPLIT = 0.05, 0.05, 0.05


@dataclass(frozen=True, slots=True)
class Printing:
    """An installed corpus with no verse numbers. `verses` has those that each paragraph holds, by row of the file."""

    corpus: str
    verses: list[set[int]]

    def verses_in(self, quote: Quote) -> set[int]:
        return {verse for ref in quote.refs for verse in self.verses[int(ref.rpartition("¶")[2]) - 1]}


def read_verses(data: Path) -> list[dict[str, str]]:
    with (data / "parallel" / "bible.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def install(atlas: Atlas, data: Path, language: str, seed: int = 0) -> Printing:
    generator = random.Random(f"{language}{seed}")
    paragraphs: list[tuple[str, set[int]]] = []
    for number, row in enumerate(read_verses(data)):
        text, draw = row[language], generator.random()
        words = text.split()
        if draw < _MERGED and paragraphs:
            paragraphs[-1] = (f"{paragraphs[-1][0]} {text}", paragraphs[-1][1] | {number})
        elif draw < _MERGED + _SPLIT:
            halves = (words[: len(words) // 2], words[len(words) // 2 :])
            paragraphs += [(" ".join(half), {number}) for half in halves if half]
        elif draw >= _MERGED + _SPLIT + _DROPPED:
            paragraphs.append((text, {number}))
    atlas.home.mkdir(parents=True, exist_ok=True)
    path = atlas.home / f"bible-{language}.txt"
    path.write_text("\n\n".join(text for text, _ in paragraphs), encoding="utf-8")
    ingested = atlas.ingest(path.stem, [path], language=language)
    assert ingested.paragraphs == len(paragraphs)
    return Printing(ingested.name, [verses for _, verses in paragraphs])
