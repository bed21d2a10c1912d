"""The address is the state."""

import re
from itertools import cycle

from playwright.sync_api import expect

from tests.browsing import ask, choose, enter, go_to, open_tab, press, redrawing, settle, switch_language, visit

FORGIVENESS = "¿Qué es el perdón?"
FIELDS = "[data-testid=stTextInput] input, textarea"
# What a user would notice to be different, in words that no language changes.
SHOWN = """() => {
    const main = document.querySelector(".stMain"), all = (selector) => [...main.querySelectorAll(selector)];
    return {
        address: location.pathname + location.search,
        tabs: all("[role=tab]").map((tab) => tab.getAttribute("aria-selected")),
        links: all(".atlas a[data-page]").map((link) => link.getAttribute("href")),
    };
}"""


def test_every_page_comes_back_after_the_menu_back_a_reload_and_a_change_of_language(page, served):
    atlas = served[1]
    for number, subject in enumerate(["prayer", "fear", "silence", "work", "the mind", "prayer at sea"]):
        atlas.ask(f"What is {subject}?", ["sample-en"], conversation="long" if number < 2 else None)
        atlas.dossier("class").add(atlas.show("sample-en", f"¶{number + 3}"))
    atlas.compare_modes("What is prayer?", ["sample-en"], ["literal", "define", "map"], conversation="modes")
    atlas.notebook("walk").enable()
    page.set_viewport_size({"width": 1400, "height": 420})

    def in_a_comparison():
        enter(page, "Question", "What is fear?")
        open_tab(page, "Map")

    def in_the_notebook():
        choose(page, "Notebook", "walk")
        open_tab(page, "Recall")
        enter(page, "Question", "tides")

    # Each page's title in the menu, its address, what the user does there, and what is then scrolled to.
    walk = [
        ("Ask", "/?conversation=long", lambda: page.get_by_test_id("stChatInputTextArea").fill("Half a"), ".fragment"),
        ("Study", "/study?corpus=sample-en", lambda: enter(page, "Subject", "prayer"), ".key-sentence"),
        ("Read", "/read?corpus=sample-en", lambda: enter(page, "Go to a reference", "¶2"), ".book-page p"),
        ("Concordance", "/concordance?term=the", lambda: press(page, "Next page"), ".kwic .ref"),
        ("Dossiers", "/dossier", lambda: press(page, "Edit"), ".kept-quote"),
        (
            "Transcript",
            "/transcript",
            lambda: enter(page, "Search questions, answers and fragments", "wha"),
            ".conversation",
        ),
        ("Compare modes", "/compare?conversation=modes", in_a_comparison, ".fragment"),
        ("Notebook", "/notebook", in_the_notebook, "[role=tab]"),
        ("Library", "/library", lambda: page.get_by_label("A short name for the corpus").fill("mine"), ".corpus"),
    ]
    page.goto("/")
    settle(page)
    assert page.get_by_test_id("stTopNavLink").count() == len(walk)
    left = {}
    for title, address, use, selector in walk:
        visit(page, address)
        use()
        place = page.locator(selector).nth(1 if title == "Library" else 3)
        place.evaluate("place => place.scrollIntoView({block: 'center'})")
        left[title] = place, page.evaluate(SHOWN), [field.input_value() for field in page.locator(FIELDS).all()]

    def is_as_it_was(title, way):
        place, shown, typed = left[title]
        settle(page)
        expect(place, f"{title}, after {way}").to_be_in_viewport()
        for field, text in zip(page.locator(FIELDS).all(), typed, strict=True):
            expect(field, f"{title}, after {way}").to_have_value(text)
        assert page.evaluate(SHOWN) == shown, f"{title}, after {way}"

    for title in left:
        go_to(page, title)
        is_as_it_was(title, "the menu")
    go_to(page, "Ask")
    for title, language in zip(reversed(left), cycle(["ES", "EN"])):
        with redrawing(page):
            page.go_back()
        is_as_it_was(title, "Back")
        page.reload()
        is_as_it_was(title, "a reload")
        switch_language(page, language)
        is_as_it_was(title, "a change of language")
    atlas.notebook("walk").delete()


def test_a_term_that_is_typed_without_enter_stays_on_its_page_and_one_back_leaves_it(page):
    page.goto("/library")
    go_to(page, "Concordance")
    with redrawing(page):
        page.go_back()
    assert page.url.endswith("/library")
    go_to(page, "Concordance")
    page.get_by_label("Word or phrase", exact=True).fill("tide")
    go_to(page, "Transcript")
    expect(page).to_have_url(re.compile("/transcript$"))
    go_to(page, "Concordance")
    expect(page.locator(".kwic mark").first).to_have_text("tide")


def test_a_search_leads_to_the_tab_of_a_comparison_and_back_to_itself(page, served):
    served[1].compare_modes("What is prayer?", ["sample-en"], ["literal", "define", "map"])
    page.goto("/transcript?search=pray")
    page.locator(".conversation", has_text="Map").get_by_role("link").click()
    expect(page.get_by_role("tab", name="Map")).to_have_attribute("aria-selected", "true")
    page.get_by_role("link", name="All conversations").click()
    expect(page.get_by_label("Search questions")).to_have_value("pray")


def test_the_corpora_that_the_sidebar_showed_are_searched_though_an_ingest_has_ended(page, served, write):
    page.goto("/")
    settle(page)
    served[1].ingest("huerto", [write("huerto.txt", "Los manzanos se podan en febrero.")], language="es")
    ask(page, FORGIVENESS)
    assert [turn.corpora for turn in served[1].transcript.all_turns()] == [["sample-en", "sample-es"]]


def test_a_control_keeps_its_value_when_the_page_before_had_one_just_like_it(page):
    page.goto("/compare?corpus=sample-en")
    settle(page)
    corpora = page.get_by_test_id("stMultiSelect").first
    shown = corpora.inner_text()
    visit(page, "/study?corpus=sample-en")
    expect(corpora).to_have_text(shown, use_inner_text=True)
    go_to(page, "Compare modes")
    expect(corpora).to_have_text(shown, use_inner_text=True)
