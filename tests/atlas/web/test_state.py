"""What the app remembers, and for how long."""

import re

from playwright.sync_api import expect

from tests.browsing import ask, choose_mode, go_to, press, redrawing, settle

FORGIVENESS = "¿Qué es el perdón?"


def test_choices_outlast_a_change_of_language_and_a_reload_but_the_window_does_not(page):
    page.goto("/")
    ask(page, FORGIVENESS)
    choose_mode(page, "Define", "Give the meaning")
    page.locator(".st-key-corner").get_by_text("ES", exact=True).click()
    expect(page).to_have_title("Preguntar · Atlas")
    settle(page)
    expect(page.locator(".window")).to_contain_text(FORGIVENESS)
    page.reload()
    expect(page.get_by_role("combobox", name="Modo")).to_have_value("Definir")
    expect(page.locator(".window")).not_to_contain_text(FORGIVENESS)


def test_back_from_the_reader_and_a_visit_elsewhere_keep_the_place(page, served):
    for question in ["What is prayer?", "What is fear?", "What is silence?"]:
        served[1].ask(question, ["sample-en"], conversation="long")
    page.goto("/?conversation=long")
    expect(page.locator("header.question").last).to_be_in_viewport()
    page.locator(".turns a", has_text="What is fear?").click()
    second = page.locator("header.question").nth(1)
    expect(second).to_be_in_viewport()
    page.locator(".fragments").nth(1).locator("a.ref").first.click()
    expect(page.locator(".book-page mark")).to_contain_text("Fear is")
    settle(page)
    page.go_back()
    expect(second).to_be_in_viewport()
    go_to(page, "Read")
    expect(page.locator(".book-page mark")).to_contain_text("Fear is")


def test_a_deleted_conversation_leaves_the_window_and_a_bad_question_is_told_in_sight(page, served):
    page.goto("/")
    ask(page, FORGIVENESS)
    ask(page, "???", wait=False)
    expect(page.get_by_role("alert")).to_be_in_viewport()
    served[1].transcript.delete(served[1].transcript.conversations()[0].id)
    ask(page, "What is prayer?")
    assert [turn.window for turn in served[1].transcript.all_turns()] == [["What is prayer?"]]


def test_stop_ends_a_turn_and_try_again_keeps_its_window(page, served, model):
    page.goto("/")
    ask(page, "¿Qué es el miedo?")
    choose_mode(page, "Explain", "Make clear")
    with redrawing(page):
        page.get_by_text("Let the model plan the search").click()
    model.reply, model.endless = "quote: [1.1]\n", (b'event: ping\ndata: {"type": "ping"}\n\n', 0.1)
    ask(page, FORGIVENESS, wait=False)
    expect(page.locator(".statement")).to_have_count(1)
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("You stopped this answer")).to_be_visible()
    model.endless = None
    page.reload()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("header.question[id]")).to_have_count(3)
    _, *turns = served[1].transcript.all_turns()
    window = ["¿Qué es el miedo?", FORGIVENESS]
    assert [(turn.status, turn.window, len(turn.statements)) for turn in turns] == [
        ("failed", window, 1),
        ("answered", window, 1),
    ]


def test_from_keeping_quotes_to_a_word_file(page, served):
    page.goto("/concordance?term=compass&corpus=sample-en")
    settle(page)
    page.locator(".kwic").get_by_role("button", name="Keep").first.click()
    expect(page.get_by_role("status").filter(has_text="is kept in")).to_be_visible()
    page.goto("/read?corpus=sample-en&at=¶3")
    settle(page)
    expect(page.locator(".in-dossier")).to_have_text(re.compile("^Like a compass.*wrong.$"))
    paragraph = page.locator(".book-page p", has_text="The mind is a gift")
    paragraph.locator(".words").evaluate(
        "words => getSelection().setBaseAndExtent(words.firstChild, 4, words.firstChild, 8)"
    )
    paragraph.get_by_role("button", name="Keep").click()
    expect(page.locator(".in-dossier")).to_have_count(2)

    go_to(page, "Dossiers")
    press(page, "Move down")
    expect(page.locator(".kept-quote .words").first).to_have_text("The mind is a gift.")
    press(page, "Edit")
    page.get_by_label("My note").fill("Para abrir la clase")
    page.get_by_text("You did not build it").click()
    expect(page.locator(".kept-quote .words").first).to_contain_text("You did not build it")
    press(page, "Save")
    expect(page.locator(".kept-quote .note")).to_contain_text("Para abrir la clase")
    assert served[1].dossier("My quotes").entries()[0].quote.text.endswith("than of your height.")
    settle(page)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    assert re.fullmatch(r"dossier-my-quotes-.*\.docx", download.value.suggested_filename)


def test_a_quote_is_translated_beside_its_original_and_a_spanish_word_is_counted(page, model):
    model.reply = "A machine wrote this."
    page.goto("/read?corpus=sample-es&at=¶5")
    settle(page)
    page.locator(".book-page p", has_text="El perdón es la decisión").get_by_role("button", name="Translate").click()
    expect(page.locator(".parallel", has_text="El perdón es la decisión").locator(".machine")).to_contain_text(
        re.compile("Machine translation by.*A machine wrote this", re.DOTALL)
    )
    model.reply = "A machine wrote that."
    page.get_by_role("button", name="Translate again").click()
    expect(page.locator(".machine")).to_contain_text("A machine wrote that.")
    page.goto("/concordance?term=perdón&corpus=sample-en")
    expect(page.locator(".kwic mark").first).to_have_text(re.compile("forgiv", re.IGNORECASE))


def test_the_menu_shows_the_chosen_translator_when_it_is_opened_later(page):
    menu, local = page.get_by_role("button", name="tune icon"), "A translator on this computer"
    page.goto("/")
    settle(page)
    menu.click()
    with redrawing(page):
        page.get_by_text(local).click()
    page.reload()
    go_to(page, "Read")
    menu.click()
    expect(page.get_by_role("radio", name=local)).to_be_checked()


def test_the_reader_shows_where_a_passage_is_quoted_and_keeps_the_pair(page, served, write):
    atlas = served[1]
    saying = "Forgiveness is the reopening of a channel that a grievance has closed."
    # Each of these takes two lines, and one when the pair has widened the page.
    days = ["That day we rowed out to the rocks, mended the nets and came home late for our supper."] * 20
    paragraphs = [*days, f"My father liked to say: “{saying}”", *days[:12]]
    atlas.ingest("essay", [write("essay.txt", "\n\n".join(paragraphs))], language="en")
    page.goto("/read?corpus=essay&ref=¶21&quoted-in=sample-en")
    with redrawing(page):
        page.get_by_text("Quoted in…").click()
    expect(page.locator(".quotations .pair u")).to_have_text(["grievance", "wrong"])
    expect(page.locator(".book-page mark")).to_be_in_viewport()
    press(page, "Keep the pair")
    assert [entry.quote.corpus for entry in atlas.dossier(atlas.dossiers()[0].name).entries()] == ["essay", "sample-en"]


def test_a_translation_is_offered_the_book_of_its_own_length_to_be_linked_to(page, served, write):
    atlas = served[1]
    spanish = "El río crece en primavera.\n\nMi madre cocía el pan los sábados.\n\nLa escuela tenía una sola aula."
    english = "The river rises in spring.\n\nMy mother baked bread on Saturdays.\n\nThe school had only one classroom."
    atlas.ingest("aldea", [write("aldea.txt", spanish)], language="es")
    atlas.ingest("village", [write("village.txt", english)], language="en")
    page.goto("/library")
    settle(page)
    page.get_by_role("button", name="Link it to its original").first.click()
    page.get_by_role("button", name="Link", exact=True).click()
    expect(page.get_by_role("button", name="Link it again")).to_be_visible()
    assert atlas.linked("aldea") == ["village"]
    press(page, "Unlink")
    assert atlas.linked("aldea") == []
