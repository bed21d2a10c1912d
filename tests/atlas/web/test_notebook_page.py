import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count
from types import SimpleNamespace

from playwright.sync_api import expect

from atlas import Atlas, AtlasError
from atlas.turn import AskedQuestion
from atlas.web.notebook import controls
from atlas.web.notebook.idle import IdleWork
from tests.browsing import choose, settle
from tests.cases import MARKUP


def remember(page, text):
    box = page.get_by_label("New note")
    expect(box).to_have_value("")
    box.fill(text)
    page.get_by_role("button", name="Remember").click()


def entry(page, text):
    return page.locator("[class*=st-key-entry-]:visible", has_text=text)


def test_from_an_empty_page_through_the_example_to_notes_of_ones_own(page, served):
    page.goto("/notebook")
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".entry.note")).to_have_count(12)
    page.get_by_role("button", name="Leave the example").click()
    page.get_by_role("combobox", name="Notebook").fill("thesis")
    page.get_by_role("option", name="thesis").click()
    expect(page.get_by_text("it also learns")).to_have_count(0)
    page.get_by_role("button", name="Enable").click()
    expect(page.get_by_text("No notes yet")).to_be_visible()
    for text in ["Ana vive en Lima", "Ana vive en Quito"]:
        remember(page, text)
        expect(entry(page, text)).to_be_visible()
    page.get_by_role("button", name="Replace it").click()
    expect(page.get_by_text("Earlier wordings (1)")).to_be_visible()
    notebook = served[1].notebook("thesis")
    assert [note.text for note in notebook.notes()] == ["Ana vive en Quito"]

    remember(page, "palabra " * 50)
    expect(page.locator(".notice.failed")).to_contain_text("belongs in a corpus")
    expect(page.get_by_label("New note")).to_have_value("palabra " * 50)
    entry(page, "Quito").get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete it for good").click()
    expect(page.get_by_text("No notes yet")).to_be_visible()
    page.get_by_role("button", name="Disable").click()
    expect(page.get_by_text("This notebook is off")).to_be_visible()
    assert (notebook.enabled, notebook.notes(None)) == (False, [])


def test_what_dream_made_is_shown_character_for_character_and_can_be_restored_and_approved(page, served):
    now = datetime.now(UTC) - timedelta(days=200)
    atlas = Atlas(served[1].home, clock=lambda: now)
    notebook = atlas.notebook("past")
    notebook.enable(learn=True)
    notebook.remember(MARKUP)
    asked = [AskedQuestion(str(number), now, MARKUP, "answered", ["libro"], []) for number in range(5)]
    now += timedelta(days=199)
    atlas.notebooks.dream(lambda *_: asked, None)

    page.goto("/notebook")
    page.get_by_role("combobox", name="Notebook").click()
    page.get_by_role("option", name="past").click()
    page.get_by_text("Archived (1)").click()
    page.get_by_role("button", name="Restore").click()
    expect(page.locator(".note.active > .text")).to_have_text(MARKUP)
    page.get_by_role("tab", name="Learned").click()
    expect(page.locator(".episode > .text")).to_contain_text([MARKUP] * 5)
    expect(entry(page, "Corpus consulted: libro")).to_contain_text("Inferred")
    page.get_by_role("tab", name="Recall").click()
    page.get_by_label("Question", exact=True).fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".recalled .note > .text")).to_have_text(MARKUP)
    page.get_by_role("tab", name="Patterns").click()
    expect(page.locator(".pattern > .text")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("No pattern is waiting")).to_be_visible()
    assert [note.origin for note in notebook.notes()] == ["pattern", "user"]
    page.get_by_text("Approved and rejected (1)").click()
    decided = entry(page, "approved")
    expect(decided).to_contain_text(MARKUP)
    decided.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete it for good").click()
    expect(page.get_by_text("Approved and rejected")).to_have_count(0)
    assert notebook.patterns(decided_too=True) == []
    notebook.disable()


def test_a_double_click_saves_once_a_duplicate_can_be_insisted_on_and_the_notebook_renamed_and_deleted(page, served):
    atlas = served[1]
    atlas.notebook("draft").enable()
    page.goto("/notebook")
    settle(page)
    choose(page, "Notebook", "draft")
    page.get_by_label("New note").fill("Ana escribe sobre el papa")
    page.get_by_role("button", name="Remember").dblclick(delay=40)
    expect(entry(page, "el papa")).to_be_visible()
    expect(page.get_by_label("New note")).to_have_value("")
    settle(page)
    expect(page.locator(".notice.failed")).to_have_count(0)

    remember(page, "Ana escribe sobre el papá")
    page.get_by_role("button", name="It means something else").click()
    expect(page.get_by_text("These notes are similar")).to_be_visible()
    page.get_by_text("An instruction: it goes").click()
    remember(page, "Ana escribe sobre el papá")
    expect(page.get_by_text("it is now an instruction")).to_be_visible()

    settle(page)
    page.get_by_role("button", name="Rename or delete").click()
    page.get_by_label("New name").fill("final")
    page.get_by_role("button", name="Rename", exact=True).click()
    expect(page.locator(".st-key-manage-final")).to_be_visible()
    assert [note.kind for note in atlas.notebook("final").notes()] == ["instruction", "fact"]
    settle(page)
    page.get_by_role("button", name="Rename or delete").click()
    page.get_by_role("button", name="Delete this notebook for good").click()
    expect(page.locator(".st-key-manage-final")).to_have_count(0)
    assert {"draft", "final"}.isdisjoint(atlas.notebooks.names("local"))


def test_a_second_click_during_an_action_takes_its_result_and_a_later_one_acts_again(monkeypatch):
    monkeypatch.setattr(controls, "st", SimpleNamespace(session_state={}, rerun=lambda: None))
    numbers, results = count(), []

    def slow():
        time.sleep(0.05)
        return next(numbers)

    with ThreadPoolExecutor(2) as runs:
        list(runs.map(lambda _: controls.act(slow, then=results.append), range(2)))
    controls.page_is_drawn()
    controls.act(slow, then=results.append)
    assert results == [0, 0, 1]


def test_idle_work_repeats_even_after_a_failure():
    runs = threading.Semaphore(0)

    def failing():
        runs.release()
        raise AtlasError("The disk is full.")

    idle = IdleWork(0.01)
    idle.postpone(failing)
    try:
        assert [runs.acquire(timeout=60) for _ in range(2)] == [True, True]
    finally:
        idle.stop()
