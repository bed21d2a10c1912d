import pytest

from ingest import IngestError
from tests.cases import make_epub, sections, zipped


def encrypted(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="OPS/{name}"/></encryption>'}


def test_a_book_follows_its_spine_without_its_navigation(read_file):
    pages = {
        "z.xhtml": '<section epub:type="toc"><h1>Índice</h1></section><nav>Uno</nav>',
        "capítulo 1.xhtml": '<h1>Uno</h1><p>El alma<a epub:type="noteref" href="#n">1</a> no '
        '<span epub:type="pagebreak">12</span>muere.</p><aside epub:type="footnote" hidden="" id="n">Nota.</aside>',
        "b.xhtml": "<p>Sigue.</p><h2>Dos</h2><p>Fin.</p>",
    }
    corpus = read_file("a.epub", make_epub(pages, members=encrypted("font.otf")))
    assert corpus.documents[0].title == "El huerto"
    assert sections(corpus) == [
        ("Uno", "El alma[1] no muere."),
        ("Uno", "Nota."),
        ("Uno", "Sigue."),
        ("Uno › Dos", "Fin."),
    ]


def test_the_table_of_contents_names_sections_that_have_no_heading(read_file):
    pages = {"a.html": '<p>A mi madre.</p><p id="x">Uno</p><p>Texto.</p>', "b.html": "<h2>Dos</h2><p>Fin.</p>"}
    contents = [("a.html", "Dedicatoria"), ("a.html#x", "Uno"), ("b.html", "2. Dos")]
    assert sections(read_file("a.epub", make_epub(pages, contents=contents))) == [
        ("Dedicatoria", "A mi madre."),
        ("Uno", "Texto."),
        ("Dos", "Fin."),
    ]


def test_a_page_that_is_only_a_picture_is_listed(read_file):
    (warning,) = read_file("a.epub", make_epub({"a.html": "Texto.", "mapa.html": "<img src='m.png'/>"})).warnings
    assert "a.epub, mapa.html: no text" in warning.en


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (make_epub({"a.html": "x"}, members=encrypted("a.html")), "DRM-free"),
        (make_epub({"a.html": "<img/>"}), "OCR"),
        (make_epub({"a.html": "x"})[:200], "corrupt"),
        (zipped({"a.txt": "x"}), "not an EPUB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_book_that_cannot_be_read_says_why(read_file, content, cause):
    with pytest.raises(IngestError, match=f"a.epub.*{cause}"):
        read_file("a.epub", content)


def test_a_poem_keeps_its_lines_and_notes_but_not_its_line_numbers(read, data):
    found = sections(read(data / "documents" / "wasteland.epub", language="en"))
    section, stanza = next(pair for pair in found if pair[1].startswith("April is the cruellest month, breeding\n"))
    assert section.endswith("I. THE BURIAL OF THE DEAD")
    assert "into the Hofgarten,\nAnd drank coffee" in stanza
    assert any(text == "Line 20. Cf. Ezekiel 2:1." for _, text in found)


def test_a_book_is_named_by_its_main_title(read_file):
    package = (
        '<package><title id="a">Quien siembra recoge</title><meta refines="#a" property="title-type">subtitle</meta>'
        '<title id="b">La era</title><meta refines="#b" property="title-type">main</meta>'
        '<item id="p" href="a.html"/><itemref idref="p"/></package>'
    )
    assert (
        read_file("a.epub", make_epub({"a.html": "x"}, members={"OPS/a.opf": package})).documents[0].title == "La era"
    )


@pytest.mark.parametrize("preface", ["", "<p>Este prólogo importa.</p>"])
def test_the_page_of_contents_is_left_out_unless_it_has_prose_too(read_file, preface):
    pages = {"a.html": f'<p><a href="b.html">Uno</a></p>{preface}', "b.html": "<p>Texto.</p>"}
    book = make_epub(pages, guide='<guide><reference type="toc" href="a.html"/></guide>')
    expected = "Uno\n\nEste prólogo importa.\n\nTexto." if preface else "Texto."
    assert read_file("a.epub", book).documents[0].text == expected
