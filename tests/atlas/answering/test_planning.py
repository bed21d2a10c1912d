import json
import threading

import pytest

from atlas import Atlas
from tests.model_server import is_for_a_plan

QUESTION = "¿Pueden los pilotos aceptar regalos?"
PLAN = "question: May pilots accept gifts?\nsearch: accept no tips or presents from a shipowner\nsearch@other: cargo"
SAMPLE = ["sample-en"]


def test_no_plan_is_made_unless_asked_for(with_model, home, model, monkeypatch):
    with_model.search(QUESTION, SAMPLE, 1)
    assert with_model.ask(QUESTION, SAMPLE, "explain").receipt.plan is None
    monkeypatch.setenv("ATLAS_PLAN", "1")
    Atlas(home).search(QUESTION, SAMPLE, 1, plan=False)
    Atlas(home).search(QUESTION, SAMPLE, 1)
    assert list(map(is_for_a_plan, model.requests)) == [False, True]


def test_a_plan_sees_no_text_chooses_passages_and_never_reaches_the_answer(with_model, model):
    model.plan = PLAN
    turn = with_model.ask(QUESTION, SAMPLE, "explain", "¿Qué es el dinero?", plan=True)
    planning, answering = (json.dumps(request, ensure_ascii=False) for request in model.requests)
    assert (turn.receipt.plan.request, turn.receipt.plan.reply) == (model.requests[0], PLAN)
    assert turn.receipt.queries[0].planned == [
        "May pilots accept gifts?",
        "accept no tips or presents from a shipowner",
    ]
    assert turn.fragments[0].text.startswith("Accept no tips")
    assert all(words in planning for words in [QUESTION, "¿Qué es el dinero?", "The Harbour Letters"])
    assert "shipowner" not in planning
    assert "May pilots accept gifts" not in answering


def test_replay_and_more_reuse_the_plan(with_model, model):
    model.plan = PLAN
    turn = with_model.ask(QUESTION, SAMPLE, plan=True)
    replay = with_model.replay(turn.id)
    assert (replay.same, replay.turn.receipt.queries) == (True, turn.receipt.queries)
    assert len(with_model.more(turn, 1)) == len(model.requests) == 1
    assert "only the plan's request" in turn.receipt.not_sent[0].en


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 529}, "overloaded"),
        ({"gate": threading.Event()}, "timed out"),
        ({"plan": "I cannot help with that."}, "held no plan"),
        ({"plan": "question: How is bread baked?\nsearch: flour, yeast and a hot oven"}, "another subject"),
    ],
    ids=["failed", "slow", "empty", "absurd"],
)
def test_a_bad_plan_gives_the_plain_search_and_says_so(home, model, monkeypatch, fault, cause):
    monkeypatch.setenv("ATLAS_MODEL_TIMEOUT", "1" if "gate" in fault else "60")
    vars(model).update(fault)
    atlas = Atlas(home)
    turn = atlas.ask(QUESTION, SAMPLE, plan=True)
    assert turn.fragments == atlas.ask(QUESTION, SAMPLE).fragments
    assert cause in turn.notices[0]


def test_a_plan_cannot_make_an_off_topic_question_answerable(with_model, model):
    model.plan = "question: What is a prime number?\nsearch: Forgiveness is the reopening of a channel"
    assert with_model.ask("¿Qué es un número primo?", SAMPLE, plan=True).status == "no_evidence"


def test_with_no_model_it_says_that_there_was_no_plan(cli):
    assert "not planned" in cli("search", QUESTION, "-c", "sample-en", "-k1", "--plan").stderr
