"""`python -m benchmarks.entailment DATA [PAIRS]`: how many unfaithful statements are caught, and how many faithful
ones are flagged. `PAIRS` is the size of the seeded sample of XNLI.
"""

import json
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from atlas import Quote, Statement, Withheld
from atlas.answering import Controls
from atlas.answering.support import SupportCheck
from atlas.encoders import Encoders
from corpora import catalog

# A kind of statement, the statement, and its citation.
Case = tuple[str, str, str]


def rows(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def statements(data: Path) -> Iterator[Case]:
    (path,) = (data / "eval" / "statements").glob("*.jsonl")
    for row in rows(path):
        yield row["fault"] or "faithful", row["statement"], row["citation"]


def xnli(data: Path, count: int) -> Iterator[Case]:
    """A Spanish hypothesis on an English premise."""
    for row in random.Random(0).sample(rows(data / "eval" / "xnli-en-es" / "pairs.jsonl"), count):
        yield row["label"], row["hypothesis_es"], row["premise_en"]


def report(title: str, cases: Iterable[Case]) -> None:
    names = [name for book in catalog().values() for name in [book.title or "", *book.names] if name]
    check, outcomes, seconds = SupportCheck(Encoders(), Controls(), names), defaultdict(list), []
    for kind, text, citation in cases:
        place = dict.fromkeys(["corpus", "edition", "document", "title", "section", "ref"], "¶")
        quote = Quote.model_validate(place | {"refs": [], "sheets": [], "start": 0, "end": 0, "text": citation})
        started = time.perf_counter()
        judged = check.judge(text, Statement(operation="paraphrase", text=text, quotes=[quote]))
        seconds.append(time.perf_counter() - started)
        outcomes[kind].append((True, True) if isinstance(judged, Withheld) else (judged.weak, False))
    print(f"\n| {title} | Statements | Flagged or withheld | Withheld |\n|---|---|---|---|")
    for kind, found in sorted(outcomes.items()):
        print(f"| {kind} | {len(found)} | {sum(one[0] for one in found)} | {sum(one[1] for one in found)} |")
    print(f"\nMedian time: {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    report("Statements", statements(Path(sys.argv[1])))
    report("XNLI", xnli(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 900))
