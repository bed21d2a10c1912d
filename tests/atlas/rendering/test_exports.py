import csv
import io
import json
import re

import bibtexparser
import docx
import openpyxl
import pytest
import rispy
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from atlas import Atlas, AtlasError
from atlas.cli.turns import write_turn
from atlas.messages import say
from atlas.rendering.authors import Author
from atlas.rendering.blocks import Excerpt, Text, in_sequence
from atlas.rendering.exports import EXPORTS, FORMATS
from atlas.rendering.html import render
from atlas.rendering.turns import TurnLayout
from tests.cases import MARKUP

FORMULA = "=SUM(A1) y {uno 50% \\input"


@pytest.fixture(scope="module")
def turns(tmp_path_factory, model_server):
    folder = tmp_path_factory.mktemp("exports")
    records = [{"_id": "a", "title": MARKUP, "text": MARKUP}, {"_id": "@b", "title": FORMULA, "text": FORMULA}]
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    model_server.reset()
    model_server.reply = f"paraphrase: {MARKUP} [1.1]\n```\n<script>\x1b[2J</script> ```"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANTHROPIC_BASE_URL", model_server.url)
        atlas = Atlas(folder)
    atlas.ingest("marcas", [folder / "a.jsonl"], language="es")
    return [atlas.ask(MARKUP, ["marcas"], "explain"), atlas.ask(FORMULA, ["marcas"], within="@b")]


@pytest.mark.parametrize("form", EXPORTS)
def test_no_export_can_drive_a_terminal(turns, form):
    assert "\x1b" not in EXPORTS[form].write(turns, "es")


def test_html_is_self_contained_and_has_the_receipt(turns):
    page = BeautifulSoup(EXPORTS["html"].write(turns, "es"), "lxml")
    assert page.select("script, img, link, b, button") == []
    assert all(page.find(id=link["href"].removeprefix("#")) for link in page.select("a"))
    for place in ["title", "h2", ".statement > p > .text", "blockquote .text", ".fragment > .text"]:
        assert page.select_one(place).get_text() == MARKUP
    assert json.loads(page.select_one("details pre.request").get_text()) == turns[0].request
    assert page.summary.get_text() == "Recibo"


def test_markdown_has_the_receipt_and_nothing_in_it_is_markup(turns):
    page = BeautifulSoup(MarkdownIt().render(EXPORTS["markdown"].write(turns, "en")), "lxml")
    assert [(one.name, one.get_text()) for one in page.select("script, img, a, b, em")] == [("em", "marcas")]
    assert json.loads(page.pre.get_text()) == turns[0].request
    assert "Within: @b" in page.get_text()


def test_csv_keeps_the_text_and_starts_no_formula(turns):
    first, second = csv.DictReader(io.StringIO(EXPORTS["csv"].write(turns, "en").removeprefix("\ufeff")))
    assert (first["text"], first["question"], first["ref"]) == (MARKUP, MARKUP, "a")
    assert (second["text"], second["question"], second["ref"]) == (f"'{FORMULA}", f"'{FORMULA}", "'@b")


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kept")
    records = [{"_id": "143:7.7", "text": FORMULA}, {"_id": "143:7.8", "text": MARKUP}]
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    source = "[source]\nauthors = ['Fundación del Valle', 'Ana de la Torre', 'García Ruiz, Luis']\nyear = 1999"
    (folder / "corpus.toml").write_text(f"title = 'Pan & {{vino}} al 50%'\n{source}", encoding="utf-8")
    atlas = Atlas(folder / "home")
    atlas.ingest("valle", [folder / "corpus.toml", folder / "a.jsonl"], language="es")
    for record in records:
        atlas.dossier("Clase").add(atlas.show("valle", record["_id"]), note=MARKUP, heading="Primero")
    return lambda form: atlas.export(atlas.dossier("Clase"), form, "es").content, atlas


def test_a_book_is_one_record_and_a_body_is_not_a_first_and_a_last_name(kept):
    export, _ = kept
    (entry,) = bibtexparser.loads(export("bibtex").decode()).entries
    assert (entry["ENTRYTYPE"], entry["title"]) == ("book", r"{Pan \& \{vino\} al 50\%}")
    assert entry["author"] == "{Fundación del Valle} and de la Torre, Ana and García Ruiz, Luis"
    (record,) = rispy.loads(export("ris").decode())
    assert record["authors"] == ["Fundación del Valle", "de la Torre, Ana", "García Ruiz, Luis"]
    (item,) = json.loads(export("csl-json"))
    assert item["author"][::2] == [{"literal": "Fundación del Valle"}, {"family": "García Ruiz", "given": "Luis"}]
    assert all("143:7.7; 143:7.8" in note for note in (entry["note"], record["notes"][0], item["note"]))


def test_in_a_workbook_text_stays_text(kept):
    _, first, _ = openpyxl.load_workbook(io.BytesIO(kept[0]("xlsx"))).active.rows
    assert [(cell.value, cell.data_type) for cell in first[1:3]] == [("143:7.7", "s"), (FORMULA, "s")]


def test_a_word_document_tells_quotes_references_and_notes_apart_by_style(kept):
    paragraphs = [(one.style.name, one.text) for one in docx.Document(io.BytesIO(kept[0]("docx"))).paragraphs]
    assert paragraphs[:5] == [
        ("Title", "Clase"),
        ("Heading 1", "Primero"),
        ("Quote", FORMULA),
        ("Reference", "Pan & {vino} al 50%, 143:7.7"),
        ("Note", f"Mi nota: {MARKUP}"),
    ]
    assert paragraphs[-1][0] == "Bibliography"


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_holds_every_kind_of_work_and_an_empty_one_is_refused(kept, turns, form):
    _, atlas = kept
    files = [atlas.export(work, form) for work in (turns, atlas.dossier("Clase"), atlas.concordance("uno", ["valle"]))]
    assert [file.name.partition("-")[0] for file in files if file.content] == ["conversation", "dossier", "concordance"]
    with pytest.raises(AtlasError, match="nothing to export"):
        atlas.export(atlas.concordance("zeppelin", ["valle"]), form)


def test_a_weak_statement_is_flagged_in_every_document(with_model, model):
    model.reply = "paraphrase: El perdón exige ayunar cuarenta días. [1.1]"
    turn = with_model.ask("¿Qué es el perdón?", ["sample-es"], "explain")
    word = docx.Document(io.BytesIO(with_model.export(turn).content))
    texts = [with_model.export(turn, form).content.decode() for form in ("html", "markdown")]
    assert all("Weakly supported" in text for text in [*texts, " ".join(one.text for one in word.paragraphs)])


def test_markdown_marks_what_an_altered_quotation_left_out(atlas):
    turn = atlas.ask("El alma … muere con el cuerpo", ["sample-es"], "check")
    assert "El alma **no** ~~…~~ muere" in EXPORTS["markdown"].write([turn], "en")


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("Iglesia, Ramón", ("Iglesia", "Ramón")),
        ("de la Iglesia Parga, Ana María", ("de la Iglesia Parga", "Ana María")),
        ("Iglesia Católica, Diócesis de Lima", ("Iglesia Católica, Diócesis de Lima",)),
        ("Urantia Foundation, Chicago", ("Urantia Foundation, Chicago",)),
        *(
            (name, ("Hale", "Martin", "Jr."))
            for name in [
                "Hale, Martin, Jr.",
                "Hale, Jr., Martin",
                "Martin Hale Jr.",
                "Martin Hale, Jr.",
                "Hale, Martin Jr.",
            ]
        ),
        ("Ramiro Ortega y Lomas", ("Ortega y Lomas", "Ramiro")),
        ("Platón", ("Platón",)),
    ],
)
def test_a_name_parts_as_a_librarian_would_part_it(written, parts):
    assert Author.of(written) == Author(*parts)


def test_a_word_document_numbers_its_pages_keeps_a_note_with_its_quote_and_sets_titles_in_italics(kept):
    word = docx.Document(io.BytesIO(kept[0]("docx")))
    assert 'w:instr="PAGE"' in word.sections[0].footer._element.xml
    assert word.paragraphs[3].paragraph_format.keep_with_next
    assert [run.text for run in word.paragraphs[-1].runs if run.style.name == "Emphasis"] == ["Pan & {vino} al 50%"]


def test_each_row_has_the_confidence_of_its_own_book(atlas):
    turn = atlas.ask("¿Qué es el perdón?", ["sample-es", "sample-en"], "compare")
    assert turn.confidences.keys() == set(turn.corpora)
    doubt = say("notice.doubtful_corpus", corpus="The Harbour Letters (sample) (sample-en)")
    for saved in (
        {"confidences": {"sample-es": "firm", "sample-en": "doubtful"}},
        {"confidences": {}, "localized_notices": [doubt]},
    ):
        rows = atlas.export(turn.model_copy(update={"confidence": "firm", **saved}), "csv").content.decode("utf-8-sig")
        assert {(row["corpus"], row["confidence"]) for row in csv.DictReader(io.StringIO(rows))} == {
            ("sample-es", "firm"),
            ("sample-en", "doubtful"),
        }


def test_a_renamed_conversation_has_its_title_and_a_bibliography(atlas):
    atlas.ask("What is prayer?", ["sample-en"], conversation="c")
    atlas.transcript.rename("c", "Thursday")
    text = atlas.export(atlas.transcript.turns("c"), "markdown").content.decode()
    assert text.startswith("# Thursday\n\n## What is prayer?")
    assert "## Bibliography\n\n*The Harbour Letters (sample)*" in text


@pytest.mark.parametrize("mode", ["literal", "define", "map", "compare"])
def test_the_page_the_terminal_and_every_document_say_the_same_in_the_same_order(atlas, capsys, mode):
    def letters(text):
        return "".join(filter(str.isalnum, text))

    turn = atlas.ask("¿Qué es el perdón?", ["sample-es", "sample-en"], mode)
    blocks = list(TurnLayout("en", turn).body())
    write_turn(turn)
    shown = [
        BeautifulSoup(render("blocks.all", "en", blocks), "lxml").get_text(),
        capsys.readouterr().out,
        BeautifulSoup(atlas.export(turn, "html").content, "lxml").main.get_text(),
        atlas.export(turn, "markdown").content.decode(),
        " ".join(one.text for one in docx.Document(io.BytesIO(atlas.export(turn).content)).paragraphs),
    ]
    said = [
        one.text if isinstance(one, Text) else one.quote.text
        for one in in_sequence(blocks)
        if isinstance(one, Text | Excerpt)
    ]
    assert len(said) > len(turn.fragments) > 1
    assert all(re.search(".*?".join(map(letters, said)), letters(text)) for text in shown)
