"""What a user does on the app's pages."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect

# In milliseconds. Another test may be using both cores.
PATIENCE = 60_000
# The run that drew this address has ended, nothing of an earlier one is left, and nothing is loading or unfolding.
# While a model writes, the run goes on, and the page is drawn as far as the question.
_IS_SETTLED = """(since) => {
    const sorted = (query) => String([...new URLSearchParams(query)].sort());
    const marks = [...document.querySelectorAll("[data-drawn]")].map((mark) => JSON.parse(mark.dataset.drawn));
    const drawn = marks.filter((mark) => mark.moment > since).sort((one, other) => other.moment - one.moment)[0];
    const ends = (animation) => animation.effect.getComputedTiming().endTime < 1000;
    return drawn && location.pathname.endsWith(drawn.page || "/") && sorted(drawn.query) === sorted(location.search)
        && (document.querySelector("header.pending") || document.querySelector("[data-test-script-state=notRunning]")
            && !document.querySelector("[data-stale=true], [data-testid=stSkeleton]"))
        && !document.getAnimations().some((animation) => animation.playState === "running" && ends(animation))
        && drawn.moment;
}"""
_FOLLOW_A_LINK = """(address) => {
    document.body.insertAdjacentHTML("beforeend", '<p class="atlas" hidden><a data-page></a></p>');
    const holder = document.body.lastChild;
    Object.assign(holder.firstChild, { href: address }).click();
    holder.remove();
}"""


def chromium():
    """None is Playwright's own. The shell has no window to draw, and opens a page in two thirds of the time."""
    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def settle(page, since=0):
    """Wait until the page is drawn whole. A widget that is used before that may be drawn again, and lose its value."""
    return page.wait_for_function(_IS_SETTLED, arg=since, polling=40).json_value()


@contextmanager
def redrawing(page):
    """Around an action whose run must end before the next one. Just after a click, the page still looks settled."""
    before = settle(page)
    yield
    settle(page, since=before)


def press(page, name, within=None):
    with redrawing(page):
        (within or page).get_by_role("button", name=name).first.click()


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


def type_in(page, combobox, text):
    combobox.click()
    settle(page)  # The click may scroll to the field, and a scroll closes an open list.
    combobox.clear()
    combobox.press_sequentially(text)


def choose(page, label, option):
    with redrawing(page):
        type_in(page, page.get_by_role("combobox", name=label), option[:6])
        page.get_by_role("option", name=option, exact=True).click()


def choose_mode(page, title, purpose):
    choose(page, "Mode", title)
    expect(page.locator(".rules")).to_contain_text(purpose)


def enter(page, label, text):
    with redrawing(page):
        field = page.get_by_label(label, exact=True)
        field.fill(text)
        field.press("Enter")


def go_to(page, name):
    """By the menu, whose last pages may be folded away."""
    with redrawing(page):
        link = page.locator("[data-testid^=stTopNav][data-testid$=Link]:visible", has_text=name)
        if not link.count():
            page.get_by_test_id("stTopNavSection").last.click()
        link.click()


def visit(page, address):
    """By one of the app's own links, since loading the app again takes seconds."""
    with redrawing(page):
        page.evaluate(_FOLLOW_A_LINK, address)


def open_tab(page, name):
    with redrawing(page):
        page.get_by_role("tab", name=name, exact=True).click()


def switch_language(page, code):
    with redrawing(page):
        page.locator(".st-key-corner").get_by_text(code, exact=True).click()
