import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, NameObject

from tests.cases import make_pdf, paragraphs

RUNS_OVER = [
    ["Este libro trata de los huertos y de quienes los cuidan."],
    [
        "El hortelano sale temprano y recorre los bancales uno por uno",
        "sin prisa. Cuando llega a la acequia se detiene y mira si el agua",
    ],
    ["baja turbia o clara. Los manzanos se podan siempre en febrero."],
]


def with_glyph(pdf, code):
    """The same PDF, with every `#` meaning the character `code`, as a font's ligature may."""
    writer = PdfWriter(clone_from=io.BytesIO(pdf))
    meanings = DecodedStreamObject()
    meanings.set_data(
        f"1 begincodespacerange\n<00> <FF>\nendcodespacerange\n1 beginbfchar\n<23> <{code}>\nendbfchar\n".encode()
    )
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        font.get_object()[NameObject("/ToUnicode")] = writer._add_object(meanings)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def test_headers_and_page_numbers_stay_out_of_a_sentence_that_crosses_pages(read, write):
    corpus = read(write("libro.pdf", make_pdf(RUNS_OVER, header="Tratado de los huertos")))
    assert list(paragraphs(corpus).values()) == [RUNS_OVER[0][0], " ".join(RUNS_OVER[1] + RUNS_OVER[2])]


def test_similar_first_lines_are_not_taken_for_headers(read, write):
    pages = [[f"Esta es la hoja {number}.", "Se repite el estribillo."] for number in range(1, 5)]
    assert read(write("a.pdf", make_pdf(pages))).documents[0].text.split() == " ".join(map(" ".join, pages)).split()


def test_the_last_sentence_of_a_paragraph_over_two_pages_is_cited_by_its_own_page(atlas, write):
    atlas.ingest("libro", [write("libro.pdf", make_pdf(RUNS_OVER, header="Tratado de los huertos"))])
    turn = atlas.ask("¿Cuándo se podan los manzanos?", ["libro"])
    (quote,) = turn.statements[0].quotes
    assert turn.fragments[0].ref == "libro, p. 2–3"
    assert (quote.text, quote.ref) == ("Los manzanos se podan siempre en febrero.", "libro, p. 3")


def test_a_quote_gives_the_printed_label_and_section_and_keeps_the_sheet(atlas, write):
    pages = [
        ["Portada del libro."],
        ["Dedicatoria a mi madre."],
        ["Los manzanos se podan en febrero."],
        ["Fin de la obra."],
    ]
    atlas.ingest(
        "libro", [write("libro.pdf", make_pdf(pages, roman_pages=2, outline=[(1, "Prólogo"), (2, "La poda")]))]
    )
    (fragment,) = atlas.search("manzanos", ["libro"], k=1)
    assert (fragment.ref, fragment.sheets) == ("libro, p. 1 (La poda)", [3])
    assert atlas.show("libro", fragment.ref).text == fragment.text
    assert atlas.show("libro", "p. ii").text == "Dedicatoria a mi madre."


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("espi-", "ritual", "espiritual"),
        ("teórico-", "práctico", "teórico-práctico"),
        ("moron-", "cial", "moroncial"),
        ("1914-", "1918", "1914-1918"),
    ],
)
def test_a_hyphen_at_a_line_end_is_kept_only_in_a_compound(read, write, end, start, word):
    corpus = read(write("a.pdf", make_pdf([[f"Es un camino {end}", f"{start} y largo."]])), language="es")
    assert corpus.documents[0].text == f"Es un camino {word} y largo."


def test_a_ligature_is_spelled_out_and_later_offsets_are_right(read, write):
    corpus = read(write("a.pdf", with_glyph(make_pdf([["El juicio #nal llega.", "", "Otro párrafo."]]), "FB01")))
    assert list(paragraphs(corpus).values()) == ["El juicio final llega.", "Otro párrafo."]


@pytest.mark.parametrize("code", ["0000", "E001"])
def test_a_ligature_with_no_meaning_gets_a_warning_with_file_and_page(read, write, code):
    (warning,) = read(write("a.pdf", with_glyph(make_pdf([["Todo bien."], ["El juicio #nal."]]), code))).warnings
    assert "a.pdf, page 2: characters with no Unicode meaning" in warning.en


def test_a_page_with_no_text_is_listed(read, write):
    (warning,) = read(write("a.pdf", make_pdf([["Una frase."], [], ["Otra frase."]]))).warnings
    assert "a.pdf, page 2: no text" in warning.en


def test_two_columns_read_in_order(read, data):
    text = read(data / "documents" / "multicolumn.pdf").documents[0].text
    assert "two columns filled with Lorem Ipsum text." in text
    assert "consectetuer adipiscing elit. Ut purus elit, vestibulum ut, placerat ac" in text


def test_an_offprint_is_cited_by_the_numbers_printed_on_it(read, write):
    corpus = read(write("a.pdf", make_pdf(RUNS_OVER, header="Revista de huertos", first_page=45)))
    assert [(place.label, place.sheet) for place in corpus.documents[0].places] == [
        ("a, p. 45", 1),
        ("a, p. 46", 2),
        ("a, p. 47", 3),
    ]


@pytest.mark.parametrize(
    ("printed", "labels"),
    [
        ("1 2 3 5 6 7", "1 2 3 5 6 7"),
        ("i ii 1 2 3 4", "i ii 1 2 3 4"),
        ("11 12 - 14 15 16", "11 12 13 14 15 16"),
        ("11 12 - 13 14 15", "11 12 [sheet_3] 13 14 15"),
    ],
    ids=["a missing leaf", "front matter", "a chapter's opening", "a plate"],
)
def test_each_page_is_cited_by_its_own_printed_number(read_file, printed, labels):
    subjects = ["peras", "uvas", "higos", "moras", "limas", "nueces"]
    pages = [
        [f"Hay {subject}.", *[""] * 20, number.strip("-")]
        for subject, number in zip(subjects, printed.split(), strict=True)
    ]
    places = read_file("a.pdf", make_pdf(pages)).documents[0].places
    assert [place.label for place in places] == [f"a, p. {label.replace('_', ' ')}" for label in labels.split()]


def test_headings_of_distant_lessons_are_not_taken_for_headers(read, write):
    pages = [[f"LESSON {n}", "", "Begin here."] if n in (1, 6) else [f"Text of page {n}."] for n in range(1, 11)]
    assert read(write("a.pdf", make_pdf(pages))).documents[0].text.count("LESSON") == 2


def test_a_numbered_paragraph_keeps_its_reference_overleaf_and_its_cross_references(read, write):
    pdf = write(
        "a.pdf", make_pdf([["1:0.1 Uno, como dice", "2:0.1 y se repite."], ["Y sigue aquí.", "", "1:0.2 Dos."]])
    )
    corpus = read(pdf, write("m.toml", r"reference_pattern = '\d+:\d+\.\d+'"))
    assert paragraphs(corpus) == {"1:0.1": "Uno, como dice 2:0.1 y se repite. Y sigue aquí.", "1:0.2": "Dos."}
