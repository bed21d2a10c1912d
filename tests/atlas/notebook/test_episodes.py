import threading
from datetime import UTC, datetime, timedelta

import pytest

from atlas import Atlas

QUESTION = "¿Qué es el perdón?"
REPLY = """Here it is:
**summary:** Estudió el perdón. Obtuvo respuesta. Esta frase sobra.
- sentiment: Positive
intents: define, gossip
fact: topic | perdón | 0.6"""


def confidences(notebook):
    return {fact.value: fact.confidence for fact in notebook.facts()}


def test_a_real_conversation_becomes_an_episode_of_its_questions_and_never_its_answers(home, model):
    now = datetime(2030, 1, 1, tzinfo=UTC)
    atlas = Atlas(home, clock=lambda: now)
    atlas.ask("¿Qué es la oración?", ["sample-es"], conversation="c")
    now += timedelta(minutes=1)
    atlas.notebook().enable()
    model.reply = "paraphrase: Respuesta reservada. [1.1]"
    atlas.ask(QUESTION, ["sample-es"], "explain", conversation="c")
    atlas.ask("¿Qué es un número primo?", ["sample-es"], conversation="c")
    model.reply = REPLY
    now += timedelta(minutes=119)
    assert atlas.dream().episodes == 0
    now += timedelta(minutes=1)
    assert atlas.dream().episodes == 1
    assert atlas.dream().counts() == {"notebooks": 1}

    _, request = model.requests
    assert request["output_config"] == {"effort": "low"}
    assert request["messages"][0]["content"].splitlines() == [
        f"[answered; sample-es] {QUESTION}",
        "[no_evidence; sample-es] ¿Qué es un número primo?",
    ]
    (episode,) = atlas.notebook().episodes()
    assert episode.summary == "Estudió el perdón. Obtuvo respuesta."
    assert (episode.outcome, episode.sentiment, episode.intents) == ("partly_answered", "positive", ["define"])


def test_with_no_model_an_episode_is_an_extract_that_says_so(life):
    life.converse(QUESTION, "¿Cómo se practica el perdón? Gracias")
    assert life.sleep().notices == ["No model is configured, so the summaries are extracts."]
    (episode,) = life.notebook.recall("What is forgiveness?").episodes
    assert QUESTION in episode.summary
    assert "no escrito por un modelo" in episode.summary
    assert (episode.model, episode.sentiment, episode.intents) == (None, "positive", ["define", "understand"])
    assert confidences(life.notebook).items() >= {"español": 0.5, "libro": 0.5, "perdón": 0.35}.items()


def test_only_conversations_held_while_a_notebook_learns_are_read(life):
    agent = life.atlas.notebook("agent")
    agent.enable()
    life.converse("first")
    life.converse("of somebody with no notebook", owner="ana")
    life.sleep()
    life.notebook.disable()
    life.converse("second")
    life.wait(minutes=1)
    life.notebook.enable()
    agent.enable(learn=True)
    life.converse("third")
    life.wait(minutes=1)
    life.notebook.enable()
    life.sleep()
    assert [episode.questions[0].text for episode in life.notebook.episodes()] == ["third", "first"]
    assert [episode.questions[0].text for episode in agent.episodes()] == ["third"]


def test_a_resumed_conversation_gives_another_episode_and_a_forgotten_one_does_not_return(life):
    conversation = life.converse("first")
    life.wait(hours=3)
    life.converse("second", conversation=conversation)
    life.dream()
    life.notebook.forget(life.notebook.episodes()[0].id)
    life.wait(hours=1)
    life.converse("third", conversation=conversation)
    life.sleep()
    assert [[one.text for one in episode.questions] for episode in life.notebook.episodes()] == [["second", "third"]]


def test_a_backlog_is_worked_off_within_the_limits_and_search_says_so(life):
    for _ in range(203):
        life.converse("perdón", status="failed")
    first = life.sleep()
    assert (first.episodes, first.conversations_waiting) == (200, 3)
    assert (first.episodes_embedded, first.embeddings_waiting) == (100, 100)
    same_night = life.dream()
    assert (same_night.episodes, same_night.episodes_embedded, same_night.embeddings_waiting) == (3, 0, 103)
    assert "searched by their words only: 103" in life.notebook.recall("perdón").notices[0]
    assert [life.sleep().episodes_embedded, life.sleep().episodes_embedded] == [100, 3]
    assert life.notebook.recall("perdón").notices == []


def test_the_model_is_called_once_an_episode_and_two_at_a_time(life, model):
    pair, room, crowded = threading.Barrier(2, timeout=60), threading.Semaphore(2), []

    def reply(_):
        crowded.append(not room.acquire(blocking=False))
        pair.wait()
        room.release()
        return REPLY

    model.reply = reply
    for _ in range(4):
        life.converse(QUESTION)
    assert (life.sleep(model).episodes, crowded) == (4, [False] * 4)


def test_a_second_dream_does_nothing_while_one_runs(life, model):
    meanwhile = []
    model.reply = lambda _: meanwhile.append(life.dream()) or REPLY
    life.converse(QUESTION)
    life.sleep(model)
    assert "Another dream is running" in meanwhile[0].notices[0]
    assert [episode.model for episode in life.notebook.episodes()] == ["fake"]


def test_disabling_in_mid_dream_stops_it(life, model):
    model.reply = lambda _: life.notebook.disable() or REPLY
    for _ in range(6):
        life.converse(QUESTION)
    life.sleep(model)
    assert (life.notebook.episodes(), life.notebook.facts()) == ([], [])
    assert len(model.requests) <= 2


def test_when_the_model_is_down_the_conversations_wait_and_none_is_lost(life, model):
    for _ in range(6):
        life.converse(QUESTION)
    model.status = 529
    report = life.sleep(model)
    assert (report.failed, report.episodes, report.conversations_waiting) == (True, 0, 6)
    assert "overloaded" in report.notices[0]
    assert len(model.requests) <= 2
    model.status, model.reply = 200, REPLY
    assert life.sleep(model).episodes == 6


@pytest.mark.parametrize(
    ("reply", "stop_reason"),
    [("No.", "refusal"), ("summary: Estudió el", "max_tokens"), ("summary: Tiene cáncer.", "end_turn")],
)
def test_an_unusable_reply_gives_an_extract_and_is_not_paid_for_twice(life, model, reply, stop_reason):
    model.reply, model.stop_reason = reply, stop_reason
    life.converse(QUESTION)
    assert "could not be used" in life.sleep(model).notices[0]
    life.sleep(model)
    assert ([episode.model for episode in life.notebook.episodes()], len(model.requests)) == ([None], 1)


def test_an_episode_gives_at_most_five_facts_of_known_keys_born_within_bounds(life, model):
    facts = ["shoe_size | 42 | 0.9", "role | traductora | 1.0", "field | teología | 0.1", "topic | sin cifra | alta"]
    facts += [f"topic | {topic} | 0.6" for topic in ["el perdón", "Perdon", "fe", "luz", "paz"]]
    model.reply = "summary: Estudió.\n" + "\n".join(f"fact: {fact}" for fact in facts)
    life.converse(QUESTION)
    life.sleep(model)
    assert confidences(life.notebook) == {"traductora": 0.9, "Perdon": 0.6, "fe": 0.6, "luz": 0.6, "teología": 0.3}
    found = life.notebook.recall("What is my occupation? Am I a translator?").facts
    assert [(fact.type, fact.key, fact.mentions, fact.inferred) for fact in found] == [("background", "role", 1, True)]


def test_a_fact_grows_fades_sleeps_and_wakes(life, model):
    notebook, model.reply = life.notebook, REPLY
    life.converse(QUESTION)
    life.converse(QUESTION)
    life.sleep(model)
    history = [notebook.facts()[0].confidence]
    for days in [28, 1, 0, 30, 90, 30, 300]:
        life.wait(days=days)
        life.dream(model)
        history.append(notebook.facts()[0].confidence)
        assert bool(notebook.recall(QUESTION).facts) == (history[-1] >= 0.4) != notebook.facts()[0].dormant
    assert history == [0.65, 0.65, 0.6, 0.6, 0.55, 0.4, 0.35, 0.3]
    life.converse(QUESTION)
    life.sleep(model)
    assert [(fact.confidence, fact.mentions) for fact in notebook.recall(QUESTION).facts] == [(0.4, 3)]


def test_one_late_run_ends_where_regular_ones_would(life, tmp_path):
    late = type(life)(tmp_path / "late")
    late.notebook.enable()
    for days, question in [(70, QUESTION), (10, "¿Qué es la oración?"), (65, QUESTION), (40, QUESTION)]:
        for one in (life, late):
            one.converse(question)
            one.wait(days=days)
        life.dream()
    late.dream()
    assert confidences(late.notebook) == confidences(life.notebook)
    assert confidences(late.notebook)["libro"] == 0.4
