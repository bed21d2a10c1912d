"""Fifty seeded kills, of real processes."""

import json
import random
import signal
from datetime import UTC, datetime, timedelta

import pytest

from atlas import Atlas
from tests import processes, workers
from tests.workers import PRUNING


@pytest.fixture
def killed(home, tmp_path_factory):
    """Runs a command to its end once, then `times` more, killing it ever later. Yields what it printed."""

    def run(arguments, point=None, delay=0):
        streams = tmp_path_factory.mktemp("streams")
        work = (
            workers.killed_at,
            point,
            delay,
            streams / "points",
            processes.run_command,
            list(map(str, arguments)),
            streams,
        )
        assert processes.finish(processes.start(*work, ATLAS_HOME=str(home))) == (
            0 if point is None else -signal.SIGKILL
        )
        return streams

    def kill(times, command):
        points, seeded = int((run(command(0)) / "points").read_text()), random.Random(times)
        for attempt in range(1, times + 1):
            # The last kill comes as the work ends.
            point = (
                seeded.randrange((attempt - 1) * points // times, attempt * points // times) + 1
                if attempt < times
                else 10 * points
            )
            streams = run(command(attempt), point, seeded.choice([0, 0, 0.002, 0.02]))
            yield attempt, (streams / "stdout").read_text(encoding="utf-8") if (streams / "stdout").exists() else ""

    return kill


def test_a_killed_ingest_leaves_an_edition_that_answers_and_the_next_cleans_up(atlas, book, killed):
    outcomes = set()
    for attempt, _ in killed(20, lambda attempt: ["ingest", "libro", book(1900 + attempt), "--language=es"]):
        (found,) = atlas.search("manzanos", ["libro"], rerank=False)
        assert found.text.endswith((f"{1900 + attempt}.", f"{1899 + attempt}."))
        assert "vector" in found.scores
        outcomes.add(found.text.endswith(f"{1900 + attempt}."))

        edition = atlas.ingest("libro", [book(1900 + attempt)], language="es").edition
        assert [folder.name for folder in (atlas.home / "corpora/libro/editions").iterdir()] == [edition]
        assert list(atlas.home.rglob("*.partial")) == list(atlas.home.rglob("*.discarded")) == []
    assert outcomes == {True, False}
    assert all(finding.ok for finding in atlas.doctor())


def test_every_turn_that_was_shown_is_saved(home, model, killed):
    ask = ["ask", PRUNING, "-c", "libro", "--mode=explain", "--conversation=c", "--json"]
    shown = [json.loads(printed)["id"] for _, printed in killed(15, lambda _: ask) if printed]
    atlas = Atlas(home)
    saved = [turn.id for turn in atlas.transcript.turns("c")]
    assert shown
    assert set(shown) <= set(saved)
    assert 1 < len(saved) < 16
    assert atlas.ask(PRUNING, ["libro"]).status == "answered"
    assert atlas.verify().ok
    assert all(finding.ok for finding in atlas.doctor())


def test_a_killed_dream_is_finished_by_the_next_with_nothing_lost_or_doubled(home, killed):
    atlas = Atlas(home, clock=lambda: datetime.now(UTC) - timedelta(days=1))

    def dream_after_a_day_of_work(attempt):
        # A notebook of its own, since dream never looks back past its last run.
        member = atlas.for_owner(f"member-{attempt}")
        member.notebook().enable()
        member.notebook().remember(f"La poda del huerto {attempt} es en febrero.")
        for _ in range(2):
            member.ask(PRUNING, ["libro"])
        return ["dream"]

    for attempt, _ in killed(15, dream_after_a_day_of_work):
        Atlas(home).dream()
        notebook = atlas.for_owner(f"member-{attempt}").notebook()
        assert (len(notebook.episodes()), {fact.mentions for fact in notebook.facts()}) == (2, {2})
        assert notebook.notes()[0].summary
        notebook.disable()
    assert all(finding.ok for finding in atlas.doctor())
