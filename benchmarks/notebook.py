"""Measures the notebook's recall: `python -m benchmarks.notebook DATA`, where DATA holds eval/locomo."""

import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from atlas import Atlas
from atlas.notebook import Notebook
from atlas.notebook.store import Store
from atlas.notebook.words import stored_keys

UNRELATED_SETS = ("xquad-en", "xquad-es", "cast2021")
UNRELATED_SAMPLE = 100
LARGE_STORE = 10_000
TIMED_QUESTIONS = 300
TIMED_CHANGES = 10

Record = dict[str, Any]


def read(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def row(measure: str, *cells: str) -> None:
    print(f"| {measure} | {' | '.join(cells)} |", flush=True)


def share_row(measure: str, outcomes: Sequence[bool]) -> None:
    row(measure, f"{statistics.mean(outcomes):.1%} of {len(outcomes):,}")


def measure_quality(home: Path, data: Path, notes: Sequence[Record], questions: Sequence[Record]) -> None:
    atlas = Atlas(home)
    stores = {name: atlas.notebook(name) for name in sorted({note["store"] for note in notes})}
    for notebook in stores.values():
        notebook.enable()
    saved_as = {note["_id"]: stores[note["store"]].remember(note["text"]).id for note in notes}

    def recalled(store: str, question: Record) -> set[str]:
        return {note.id for note in stores[store].recall(question["text"]).notes}

    print("| Recall | Result |\n|---|---|")
    found = [(question, recalled(question["store"], question)) for question in questions]
    share_row(
        "A relevant note after the cut",
        [any(saved_as[label] in ids for label in asked["relevant"]) for asked, ids in found],
    )
    chance = random.Random(1)
    for name in UNRELATED_SETS:
        unrelated = read(data / "eval" / name / "queries.jsonl")
        asked = [(store, one) for store in stores for one in chance.sample(unrelated, UNRELATED_SAMPLE)]
        share_row(f"Nothing for a question from {name}", [not recalled(store, one) for store, one in asked])
    asked = [
        (store, one)
        for store in stores
        for one in chance.sample([one for one in questions if one["store"] != store], UNRELATED_SAMPLE)
    ]
    share_row("Nothing for a question from another store", [not recalled(store, one) for store, one in asked])
    row("Notes returned for a store's own question, mean", f"{statistics.mean(len(ids) for _, ids in found):.1f}")


def large_notebook(home: Path, notes: Sequence[Record]) -> Notebook:
    """The real sentences over and over, each with its real vector and a little noise."""
    days = count()
    # Each recall falls on a new day, so each pays for writing when its notes were last used.
    atlas = Atlas(home, clock=lambda: datetime(2030, 1, 1, tzinfo=UTC) + timedelta(days=next(days)))
    notebook = atlas.notebook("large")
    notebook.enable()
    store = Store(
        home / "notebook.sqlite", atlas.owner, notebook.name, atlas.settings.embedder, lambda: datetime.now(UTC)
    )
    texts = [note["text"] for note in notes]
    real = list(zip(texts, map(stored_keys, texts), store.embed(texts), strict=True))
    noise, now = np.random.default_rng(0), store.clock()
    with store.changing() as rows:
        for number, (text, keys, vector) in enumerate(islice(cycle(real), LARGE_STORE)):
            moved = vector + noise.normal(0, 0.01, len(vector)).astype(np.float32)
            rows.insert(
                "notes",
                id=str(number),
                text=text,
                kind="fact",
                origin="user",
                created=now,
                used=now,
                fingerprint=str(number),
                keys=keys,
                embedder=store.embedder,
                vector=moved / np.linalg.norm(moved),
            )
    return notebook


def timed_recall(notebook: Notebook, question: Record) -> tuple[float, float]:
    """Milliseconds on the wall clock, and of this process's CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    notebook.recall(question["text"])
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def measure_speed(notebook: Notebook, questions: Sequence[Record]) -> None:
    asked = random.Random(0).sample(questions, TIMED_QUESTIONS)
    notebook.recall("Is everything loaded?")
    warm = list(zip(*(timed_recall(notebook, question) for question in asked), strict=True))
    rebuilding = []
    for number, question in enumerate(asked[:TIMED_CHANGES]):
        notebook.remember(f"Note {number} makes the index be built again.")
        rebuilding.append(timed_recall(notebook, question))
    print(f"\n| Recall at {LARGE_STORE:,} notes | Wall clock | Process CPU |\n|---|---|---|")
    row("p50", *(f"{statistics.median(times):.1f} ms" for times in warm))
    row("p95", *(f"{statistics.quantiles(times, n=20)[-1]:.1f} ms" for times in warm))
    row("First after a change, p50", *(f"{statistics.median(times):.0f} ms" for times in zip(*rebuilding, strict=True)))


def main(data: Path) -> None:
    notes, questions = (read(data / "eval" / "locomo" / f"{name}.jsonl") for name in ("notes", "queries"))
    with tempfile.TemporaryDirectory() as folder:
        measure_quality(Path(folder) / "quality", data, notes, questions)
        measure_speed(large_notebook(Path(folder) / "speed", notes), questions)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
