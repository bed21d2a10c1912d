import csv
import re

from playwright.sync_api import expect

from tests.browsing import ask, choose, enter, press, redrawing, settle, visit
from tests.cases import make_pdf


def test_reading_from_the_contents_to_a_copied_quote(page, served):
    page.goto("/read")
    page.get_by_role("link", name="Prayer", exact=True).click()
    expect(page.locator(".book-page h2", has_text="Prayer")).to_be_visible()
    first = page.locator(".book-page p").first.inner_text()
    page.get_by_role("link", name="Previous").first.click()
    expect(page.locator(".book-page p").first).not_to_have_text(first)
    enter(page, "Go to a reference", "¶99")
    expect(page.get_by_text("'¶99' is not a reference")).to_be_visible()
    expect(page.locator(".book-page")).to_be_visible()
    enter(page, "Go to a reference", "¶38-39")
    expect(page.locator(".book-page mark")).to_have_count(2)

    page.reload()
    expect(page.locator(".book-page mark").first).to_be_in_viewport()
    page.locator(".selection").get_by_role("button", name="Copy").click()
    text = served[1].show("sample-en", "¶38-39").text
    assert (
        page.evaluate("navigator.clipboard.readText()")
        == f"“{text}” (The Harbour Letters (sample), harbour-letters ¶38–39)"
    )
    page.get_by_text("Similar passages").click()
    choose(page, "Look in", "Cuaderno del valle (muestra)")
    expect(page.locator(".similar .meta").first).to_contain_text("La oración")


def test_a_quick_second_click_keeps_the_first_and_back_undoes_them(page):
    page.goto("/concordance?term=the")
    expect(page.locator(".kwic")).to_be_visible()
    settle(page)
    stem, view = page.get_by_test_id("stMain").get_by_role("switch"), page.get_by_text("Distinctive words")
    page.evaluate(
        "async ([first, second]) => { first.click(); await new Promise(done => setTimeout(done)); second.click() }",
        [stem.element_handle(), view.element_handle()],
    )
    expect(page).to_have_url(re.compile("(?=.*stem=true).*view=keywords"))
    settle(page)
    expect(stem).to_be_checked()
    while "stem=" in page.url:
        with redrawing(page):
            page.go_back()
    expect(stem).not_to_be_checked()


def test_the_concordance_explains_an_expression_and_counts_a_spanish_one_in_the_books_words(page):
    page.goto("/concordance?corpus=sample-en&term=(tide OR prayer")
    expect(page.get_by_text("a bracket is opened and not closed")).to_be_visible()
    enter(page, "Word or phrase", "tide or prayer")
    expect(page.get_by_text("in capitals: tide OR prayer")).to_be_visible()
    enter(page, "Word or phrase", "perdón OR miedo")
    for word in ["forgiv", "fear"]:
        expect(page.locator(".kwic mark", has_text=word).first).to_be_visible()


def test_counting_sorting_paging_and_narrowing(page, served):
    def expected(**options):
        return served[1].concordance("the", ["sample-en"], **options)

    page.goto("/concordance?term=the")
    expect(page.locator(".total")).to_contain_text(f"Occurrences: {expected().total}")
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
    settle(page)
    choose(page, "Sort by", "The words after")
    expect(page.locator(".kwic .right").first).to_contain_text(expected(sort="right").lines[0].right)
    press(page, "Next page")
    expect(page.locator(".kwic .right").first).to_contain_text(expected(sort="right", offset=50).lines[0].right)
    settle(page)
    choose(page, "Within", "Prayer")
    expect(page.locator(".total")).to_contain_text(f"Occurrences: {expected(within='Prayer').total} ")
    page.reload()
    expect(page.locator(".total")).to_contain_text(f"Occurrences: {expected(within='Prayer').total} ")
    settle(page)
    page.get_by_text("Distinctive words").click()
    page.locator(".words a", has_text=re.compile("^pray$")).click()
    expect(page.locator(".kwic")).to_be_visible()
    assert "within-sample-en=Prayer" in page.url
    page.locator(".kwic a").first.click()
    expect(page.locator(".book-page mark")).to_have_text("pray")


def test_a_collocate_leads_to_its_lines_near_the_term(page, served):
    collocate = next(one for one in served[1].collocates("is", "sample-en") if one.count < one.frequency)
    page.goto("/concordance?term=is&corpus=sample-en&view=collocates")
    page.get_by_role("link", name=collocate.word, exact=True).click()
    expect(page.locator(".kwic mark")).to_have_text([re.compile(collocate.word, re.IGNORECASE)] * collocate.count)


def test_a_conversation_reopens_on_its_own_corpora(page, served):
    turn = served[1].ask("¿Qué es el perdón?", ["sample-es"])
    page.goto(f"/?conversation={turn.conversation}")
    settle(page)
    ask(page, "What is prayer?")
    assert [saved.corpora for saved in served[1].transcript.turns(turn.conversation)] == [["sample-es"]] * 2


def test_a_narrowed_question_is_exported(page):
    page.goto("/")
    settle(page)
    page.get_by_text("Only part of a book").click()
    choose(page, "The Harbour Letters", "Prayer")
    expect(page.get_by_test_id("stExpander").get_by_text("Prayer", exact=True)).to_be_visible()
    expect(page.get_by_text("Limited to: Prayer")).to_be_visible()
    page.locator("h1").click(force=True)
    ask(page, "What is prayer?")
    expect(page.get_by_text("Only this part of sample-en was searched: Prayer.")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Export this turn").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Quotes, for a spreadsheet").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert {row["section"] for row in csv.DictReader(file) if row["corpus"] == "sample-en"} == {"Prayer"}


def test_a_book_is_uploaded_read_and_removed(page, served):
    def upload(name, content):
        page.goto("/library")
        settle(page)
        page.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "application/pdf", "buffer": content}
        )
        expect(page.get_by_role("button", name=f"Remove {name}")).to_be_visible()
        page.get_by_label("A short name for the corpus").fill("mi libro")
        page.get_by_role("button", name="Add", exact=True).click()

    upload("roto.pdf", b"no")
    expect(page.get_by_text("mi-libro was not added. roto.pdf is corrupt")).to_be_visible()
    upload("Poda.PDF", make_pdf([["Los manzanos se podan en febrero."], []]))
    expect(page.locator(".progress")).to_contain_text("mi-libro")
    expect(page.locator(".progress")).to_have_count(0)
    settle(page)
    page.get_by_text("Warnings from reading it: 1").click()
    expect(page.get_by_text("Poda.PDF, page 2: no text")).to_be_visible()

    expect(page.get_by_role("button", name="Remove Poda.PDF")).to_have_count(0)
    edition = served[1].library.published_id("mi-libro")
    upload("otro.pdf", make_pdf([["El faro se enciende al anochecer."]]))
    expect(page.get_by_role("button", name="Replace mi-libro with these files")).to_be_visible()
    assert served[1].library.published_id("mi-libro") == edition

    turn = served[1].ask("¿Cuándo se podan los manzanos?", ["mi-libro"])
    visit(page, "/read?corpus=mi-libro&ref=p. 1")
    expect(page.locator(".printed img")).to_be_visible()
    visit(page, "/library")
    page.locator(".st-key-remove-mi-libro button").first.click()
    page.get_by_role("button", name="Remove it", exact=True).click()
    expect(page.locator(".corpus", has_text="mi-libro")).to_have_count(0)
    visit(page, f"/transcript?conversation={turn.conversation}")
    page.locator(".fragment a.ref").click()
    expect(page.get_by_text("This corpus was removed")).to_be_visible()
    expect(page.locator(".book-page mark")).to_have_text("Los manzanos se podan en febrero.")
    expect(page.get_by_text("does not have its original PDF")).to_be_visible()

    bookmark = page.url
    visit(page, "/library")
    page.locator(".st-key-delete-mi-libro button").first.click()
    page.get_by_role("button", name="Delete it for good").click()
    expect(page.locator(".kept", has_text="mi-libro")).to_have_count(0)
    page.goto(bookmark)
    expect(page.locator(".notice")).to_have_text(re.compile("no longer stored"))


def test_the_page_of_an_encrypted_pdf_asks_for_its_password_also_after_the_corpus_is_replaced(page, served, write):
    atlas, locked = served[1], make_pdf([["Los manzanos se podan en febrero."]], encrypt="secreto")
    atlas.ingest("poda", [write("poda.pdf", locked)], password="secreto", language="es")
    atlas.dossier("huerto").add(atlas.show("poda", "p. 1"))
    atlas.ingest("poda", [write("otro.txt", "El faro se enciende al anochecer.")], language="es")
    page.goto("/dossier")
    expect(page.get_by_text("From an earlier edition.")).to_be_visible()
    page.locator(".kept-quote a.ref").click()
    expect(page.get_by_text("This PDF is encrypted")).to_be_visible()
    enter(page, "Password of the PDF", "secreto")
    expect(page.locator(".printed img")).to_be_visible()
    assert "secreto" not in page.url


def test_no_page_is_wider_than_a_phone(page, served):
    turn = served[1].ask("What is prayer?", ["sample-es", "sample-en"], "compare")
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto("/library")
    for address, content in {
        f"/?conversation={turn.conversation}": ".pair",
        "/read?ref=¶38": ".book-page",
        "/concordance?term=prayer": ".kwic",
        "/compare": ".st-key-comparison",
        "/transcript": ".conversation",
        "/dossier": ".notice",
        "/notebook": "[data-testid=stSelectbox]",
        "/library": ".corpus",
    }.items():
        visit(page, address)
        expect(page.locator(content).first).to_be_visible()
        settle(page)
        page.wait_for_function("[...document.querySelectorAll('.stMain')].every(m => m.scrollWidth <= m.clientWidth)")


def test_on_a_phone_the_sidebar_gives_way_to_the_page_chosen_in_it(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/")
    settle(page)
    sidebar = page.get_by_test_id("stSidebar")
    page.get_by_test_id("stExpandSidebarButton").click()
    expect(sidebar).to_have_attribute("data-collapsed", "false")
    sidebar.locator("a[href$='/library']").click()
    expect(page.locator(".corpus").first).to_be_visible()
    expect(sidebar).to_have_attribute("data-collapsed", "true")
