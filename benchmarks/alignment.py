"""`python -m benchmarks.alignment DATA HOME [SEED]`: how often a paragraph gets its right counterpart."""

import sys
import time
from pathlib import Path
from statistics import mean

from atlas import Atlas
from benchmarks.bible import install


def main(data: Path, atlas: Atlas, seed: int) -> None:
    spanish, english = (install(atlas, data, language, seed) for language in ("es", "en"))
    started = time.perf_counter()
    atlas.link(spanish.corpus, english.corpus)
    print(f"Linked in {time.perf_counter() - started:.1f} s\n")
    print("| From | With a counterpart | Given the right one | With none | Given one |\n|---|---|---|---|---|")
    for ours, theirs in ((spanish, english), (english, spanish)):
        edition, there = atlas.library.published(ours.corpus), set().union(*theirs.verses)
        right, invented = [], []
        for at, verses in zip(edition.paragraphs, ours.verses, strict=True):
            found = atlas.parallel(edition.quote(at.document, at.place.start, at.place.end), theirs.corpus)
            if verses & there:
                right.append(any(verses & theirs.verses_in(quote) for quote in found))
            else:
                invented.append(bool(found))
        print(f"| {ours.corpus} | {len(right)} | {mean(right):.1%} | {len(invented)} | {mean(invented):.1%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Atlas(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0)
