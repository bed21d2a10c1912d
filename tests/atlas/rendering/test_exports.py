import csv
import io
import json

import bibtexparser
import pytest
import rispy
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from atlas import Atlas
from atlas.rendering.exports import EXPORTS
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
    assert page.select("script, img, a, b, em") == []
    assert json.loads(page.pre.get_text()) == turns[0].request
    assert "Within: marcas @b" in page.get_text()


def test_csv_keeps_the_text_and_starts_no_formula(turns):
    first, second = csv.DictReader(io.StringIO(EXPORTS["csv"].write(turns, "en").removeprefix("\ufeff")))
    assert (first["text"], first["question"], first["ref"]) == (MARKUP, MARKUP, "a")
    assert (second["text"], second["question"], second["ref"]) == (f"'{FORMULA}", f"'{FORMULA}", "'@b")


def test_other_programs_read_the_bibliographies(turns):
    entries = bibtexparser.loads(EXPORTS["bibtex"].write(turns, "en")).entries
    assert [entry["ID"] for entry in entries] == ["marcas-a", "marcas-b"]
    assert r"50\% \textbackslash{}input" in entries[1]["title"]
    records = rispy.loads(EXPORTS["ris"].write(turns, "en"))
    assert [(record["title"], record["secondary_title"]) for record in records] == [
        (MARKUP, "marcas"),
        (FORMULA, "marcas"),
    ]


def test_markdown_marks_what_an_altered_quotation_left_out(atlas):
    turn = atlas.ask("El alma … muere con el cuerpo", ["sample-es"], "check")
    assert "El alma **no** ~~…~~ muere" in EXPORTS["markdown"].write([turn], "en")
