"""`python -m benchmarks.release DATA CHECKOUT CORPUS`: the speed of a turn, beside a checkout of an earlier release.

CORPUS is Urantia's name in ATLAS_HOME. The two sides answer in turn, so that a busy machine slows both alike.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

_QUESTIONS, _COLD_RUNS = 40, 9
_COLD_QUESTION = "¿Qué es el Ajustador del Pensamiento?"
# It runs on both sides, so it uses only what was released.
_SERVE = """
import json, sys, time
from atlas import Atlas
atlas = Atlas()
for line in sys.stdin:
    question, previous = json.loads(line)
    started = time.perf_counter()
    atlas.ask(question, sys.argv[1:], previous=previous)
    print(time.perf_counter() - started, flush=True)
"""


def _start(checkout: Path, *arguments: str) -> "subprocess.Popen[str]":
    """In a home of its own over the same corpora, since a release refuses a later one's transcript."""
    home = Path(os.environ["ATLAS_HOME"]) / f"timing-{checkout.name}"
    if not home.exists():
        home.mkdir()
        (home / "corpora").symlink_to(home.parent / "corpora")
    environment = os.environ | {"PYTHONPATH": str(checkout), "ATLAS_HOME": str(home), "ORT_DISABLE_TELEMETRY": "1"}
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [sys.executable, *arguments], cwd=checkout, env=environment, stdin=pipe, stdout=pipe, text=True
    )


def _cold(checkout: Path, corpus: str) -> float:
    started = time.perf_counter()
    with _start(checkout, "-m", "atlas", "ask", _COLD_QUESTION, "-c", corpus) as process:
        process.communicate()
    assert process.returncode == 0
    return time.perf_counter() - started


def _warm(process: "subprocess.Popen[str]", window: tuple[str, str | None]) -> float:
    assert process.stdin
    assert process.stdout
    print(json.dumps(window), file=process.stdin, flush=True)
    return float(process.stdout.readline())


def compare(data: Path, earlier: Path, corpus: str) -> None:
    checkouts = (Path(__file__).parents[1], earlier.absolute())
    lines = (data / "eval" / "students" / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    rows = random.Random(0).sample([row for row in map(json.loads, lines) if row["corpus"] == "urantia"], _QUESTIONS)
    windows = [(_COLD_QUESTION, None), *((row["es"], row.get("previous_es")) for row in rows)]
    with _start(checkouts[0], "-c", _SERVE, corpus) as ours, _start(checkouts[1], "-c", _SERVE, corpus) as theirs:
        warm = list(zip(*[(_warm(ours, one), _warm(theirs, one)) for one in windows][1:], strict=True))
    cold = list(zip(*([_cold(one, corpus) for one in checkouts] for _ in range(_COLD_RUNS)), strict=True))
    print("| A literal turn, s | Now | Earlier release | Ratio |\n|---|---|---|---|")
    for work, (now, then) in {
        "Warm, p50": map(statistics.median, warm),
        "Warm, p95": (statistics.quantiles(side, n=20)[-1] for side in warm),
        "From process start, median": map(statistics.median, cold),
    }.items():
        print(f"| {work} | {now:.2f} | {then:.2f} | {now / then:.2f} |")


if __name__ == "__main__":
    compare(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
