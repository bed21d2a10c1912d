"""Measures speed and memory. Every step runs in a process of its own, one at a time."""

import hashlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import corpora
from atlas.encoders import DEFAULT_EMBEDDER, RERANKER
from ingest.corpus import read_corpus

RELEASE = "7d575bc"
QUESTIONS = 80
COLD_RUNS = 3
COLD_QUESTION = "¿Qué es el Ajustador del Pensamiento?"
ATLAS = (sys.executable, "-m", "atlas")
OURS = (sys.executable, "-m", "benchmarks.ours")


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def run(*command: str | Path) -> Run:
    print("Running", *command[2:], file=sys.stderr)
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed.")
    return Run(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def row(work: str, first: float, second: float) -> None:
    print(f"| {work} | {first:.4g} | {second:.4g} | {first / second:.2f} |", flush=True)


def manifest_for(archive: Path, work: Path) -> Path:
    """The catalog's manifest with this archive's checksum, so that an edited copy is accepted."""
    pinned = corpora.catalog()["urantia"].archive
    assert pinned
    text = Path(corpora.__file__).with_name("urantia.toml").read_text(encoding="utf-8")
    path = work / "book.toml"
    path.write_text(text.replace(pinned.sha256, hashlib.sha256(archive.read_bytes()).hexdigest()), encoding="utf-8")
    return path


def edited(archive: Path, work: Path) -> Path:
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(work / "edited.zip", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"First think of God as", b"First conceive of God as"))
    return work / "edited.zip"


def prepare(data: Path, work: Path) -> None:
    """Writes the peer's paragraphs, the questions, and the book once and ten times as text files."""
    book = read_corpus("urantia", [data / "corpora" / "urantia-en.zip"], downloads=work, progress=lambda *_: None)
    paragraphs = [(p.paragraph, d.text[p.start : p.end]) for d in book.documents for p in d.places]
    (work / "paragraphs.json").write_text(json.dumps(paragraphs), encoding="utf-8")
    lines = (data / "eval" / "urantia-quiz" / "queries-by-paper.jsonl").read_text(encoding="utf-8").splitlines()
    quiz = map(json.loads, random.Random(0).sample(lines, QUESTIONS))
    (work / "questions.json").write_text(json.dumps([(q["text"], str(q["metadata"]["paper"])) for q in quiz]))
    for copies in (1, 10):
        (work / f"x{copies}").mkdir()
        for copy in range(copies):
            for document in book.documents:
                # A mark in every paragraph, or the copies would share their vectors.
                text = "\n\n".join(f"c{copy} {document.text[p.start : p.end]}" for p in document.places)
                (work / f"x{copies}" / f"{copy}-{document.name}.txt").write_text(text, encoding="utf-8")


def against_peer(archive: Path, work: Path, peer_python: str) -> None:
    peer = (peer_python, "-m", "benchmarks.peer")
    print("| Work | Atlas | Peer | Ratio |\n|---|---|---|---|")
    started = time.time()
    ours = run(*ATLAS, "ingest", "book", manifest_for(archive, work), archive)
    (keywords,) = work.glob("home/corpora/book/editions/*/keywords")
    searchable = keywords.stat().st_mtime - started
    theirs = run(*peer, "ingest", work / "peer", work / "paragraphs.json")
    row("Ingest, s", ours.seconds, theirs.seconds)
    row("Ingest, peak MB", ours.megabytes, theirs.megabytes)

    asks = [
        (*ATLAS, "ask", COLD_QUESTION, "-c", "book"),
        (*peer, "ask", str(work / "peer"), COLD_QUESTION),
    ]
    row("Cold question, s", *(statistics.median(run(*ask).seconds for _ in range(COLD_RUNS)) for ask in asks))

    searches = [(*OURS, "search", "book"), (*peer, "search", str(work / "peer"))]
    warm = [json.loads(run(*search, work / "questions.json").output) for search in searches]
    for kind in ("plain", "reranked"):
        for measure in ("p50", "p95", "hit@5"):
            row(f"Search, {kind}, {measure}", *(side[kind][measure] for side in warm))

    copy = edited(archive, work)
    again = run(*ATLAS, "ingest", "book", manifest_for(copy, work), copy)
    print("\n| Work | Seconds | First ingest | Ratio |\n|---|---|---|---|")
    row("Until searchable by keyword", searchable, ours.seconds)
    row("Ingest after editing a paragraph", again.seconds, ours.seconds)


def at_scale(work: Path) -> None:
    print("\n| Work, with synthetic vectors | Ten times | Once | Ratio |\n|---|---|---|---|")
    ingests = [run(*OURS, "ingest", name, work / name) for name in ("x10", "x1")]
    row("Ingest without embedding, s", *(ingest.seconds for ingest in ingests))
    row("Ingest, peak MB", *(ingest.megabytes for ingest in ingests))
    warm = [json.loads(run(*OURS, "search", name, work / "questions.json").output) for name in ("x10", "x1")]
    for kind in ("plain", "reranked"):
        row(f"Search, {kind}, p95", *(size[kind]["p95"] for size in warm))
    studies = [run(*OURS, "study", name, "la oración") for name in ("x10", "x1")]
    for kind, *times in zip(("A subject", "A person"), *(json.loads(one.output) for one in studies), strict=True):
        row(f"{kind}, warm, s", *times)
    row("Studies, peak MB", *(one.megabytes for one in studies))


def main(data: Path, peer_python: str) -> None:
    for variable in [name for name in os.environ if name.startswith(("ANTHROPIC_", "ATLAS_"))]:
        del os.environ[variable]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        os.environ["ATLAS_HOME"] = str(work / "home")
        prepare(data, work)
        print(f"{DEFAULT_EMBEDDER} and {RERANKER} on {os.cpu_count()} cores\n")
        # Downloading and converting the models happens once, and is not what is measured.
        run(*ATLAS, "ingest", "sample-en")
        run(*ATLAS, "search", "prayer", "-c", "sample-en")
        against_peer(data / "corpora" / "urantia-en.zip", work, peer_python)
        workbench = run(sys.executable, "-m", "benchmarks.workbench", work)
        print(workbench.output, f"Peak memory: {workbench.megabytes:.0f} MB", sep="\n")
        run("git", "clone", "--quiet", Path(__file__).parents[1], work / "release")
        run("git", "-C", work / "release", "checkout", "--quiet", RELEASE)
        print("", run(sys.executable, "-m", "benchmarks.release", data, work / "release", "book").output, sep="\n")
        at_scale(work)
        print("", run(sys.executable, "-m", "benchmarks.notebook", data).output, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
