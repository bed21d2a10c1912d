"""What a user does on the app's pages."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as BrowserTimeoutError
from playwright.sync_api import expect

# In milliseconds. Another test may be using both cores.
PATIENCE = 60_000
_GLANCE = 5_000


def settle(page):
    """Wait until the page is drawn whole. A widget that is used before that may be drawn again, and lose its value."""
    expect(page.get_by_test_id("stMainBlockContainer").locator(".st-key-corner")).to_be_attached()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def ask(page, question, *, wait=True):
    if wait:
        settle(page)
    box = page.get_by_test_id("stChatInputTextArea")
    expect(box).to_be_enabled()
    box.fill(question)
    box.press("Enter")
    if wait:
        expect(page.locator("header.question[id] h2").last).to_have_text(question)
        settle(page)


def choose(page, label, option):
    """Any scroll closes an open list, such as that of a panel still unfolding. A user then opens it again."""
    field, wanted = page.get_by_role("combobox", name=label), page.get_by_role("option", name=option, exact=True)
    for _ in range(PATIENCE // _GLANCE):
        field.click()
        if field.get_attribute("aria-expanded") != "true":
            field.press("ArrowDown")
        with suppress(BrowserTimeoutError):
            wanted.click(timeout=_GLANCE)
            return
    raise AssertionError(f"{label} does not offer {option}.")


def choose_mode(page, title, purpose):
    choose(page, "Mode", title)
    expect(page.locator(".rules")).to_contain_text(purpose)


def enter(page, label, text):
    settle(page)
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")


def go_to(page, name):
    settle(page)
    page.get_by_test_id("stTopNavLink").filter(has_text=name).first.click()
