import io

import pytest
from pypdf import PdfReader, PdfWriter
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from ingest import IngestError
from tests.cases import drawn, make_pdf, paragraphs

OPENING = [
    (72, 700, "El hortelano sale temprano y recorre los bancales uno por uno"),
    (72, 686, "sin prisa y cuando llega a la acequia se detiene y mira si el agua"),
]
ENDING = "baja turbia o clara."
SENTENCE = " ".join([*(text for _, _, text in OPENING), ENDING])


def test_footnotes_follow_the_paragraph_that_they_interrupt_and_keep_their_page(read_file):
    call = [(72, 740, "Así empieza."), (141, 745, "1", 8)]
    foot = [(72, 100, "1 Véase el libro de", 9), (72, 89, "1990 sobre riegos.", 9), (72, 78, "2 Y esta sigue en", 9)]
    pdf = drawn([*call, *OPENING, *foot], [(72, 700, ENDING), (72, 100, "la otra hoja.", 9)])
    assert paragraphs(read_file("a.pdf", pdf)) == {
        "a, p. 1 ¶1": "Así empieza.[1]",
        "a, p. 1 ¶2": SENTENCE,
        "a, p. 1 ¶3": "[1] Véase el libro de 1990 sobre riegos.",
        "a, p. 1 ¶4": "[2] Y esta sigue en la otra hoja.",
    }


def test_like_footnotes_on_every_page_are_not_taken_for_a_footer(read_file):
    pages = [
        [
            (72, 700, f"Texto de la hoja {name}."),
            (180, 705, str(n), 8),
            (72, 686, f"Más {name}."),
            (72, 80, f"{n} Ibid", 9),
        ]
        for n, name in enumerate("abc", 1)
    ]
    assert read_file("a.pdf", drawn(*pages)).documents[0].text.count("] Ibid") == 3


def test_a_table_keeps_its_rows_and_stays_out_of_the_sentence_around_it(read_file):
    rows = [("árbol", "kilos"), ("manzano viejo", "120"), ("peral", "80")]
    table = [(x, 730 - 14 * n, cell) for n, row in enumerate(rows) for x, cell in zip((72, 250), row, strict=True)]
    pdf = drawn(OPENING, [(72, 750, "Tabla 1. La cosecha"), *table, (72, 650, ENDING)])
    assert list(paragraphs(read_file("a.pdf", pdf)).values()) == [
        SENTENCE,
        "Tabla 1. La cosecha",
        "árbol | kilos\nmanzano viejo | 120\nperal | 80",
    ]


def test_a_list_with_hanging_numbers_is_not_a_table(read_file):
    items = [part for n in range(1, 5) for part in [(72, 700 - 14 * n, f"{n}."), (110, 700 - 14 * n, "Regar.")]]
    text = read_file("a.pdf", drawn(items)).documents[0].text
    assert " ".join(text.split()) == "1. Regar. 2. Regar. 3. Regar. 4. Regar."


def test_columns_drawn_a_row_at_a_time_are_read_one_after_the_other(read_file):
    words = f"{SENTENCE} Luego vuelve a la casa y anota en su cuaderno todo lo que ha visto esa mañana.".split()
    lines = [" ".join(words[start : start + 5]) for start in range(0, len(words), 5)]
    page = sorted(
        ((72 + 250 * (n // 5), 700 - 14 * (n % 5), text) for n, text in enumerate(lines)), key=lambda at: -at[1]
    )
    assert read_file("a.pdf", drawn(page)).documents[0].text.split() == words


def test_an_exponent_does_not_join_its_number(read_file):
    pdf = drawn([(72, 700, "Son 10"), (110, 705, "2", 8), (115, 700, " pasos.")])
    assert read_file("a.pdf", pdf).documents[0].text == "Son 10² pasos."


def test_a_label_off_the_sheet_is_not_a_text_layer(read_file):
    with pytest.raises(IngestError, match="OCR"):
        read_file("a.pdf", drawn([(0, 2000, "Background")]))


def test_a_password_opens_a_pdf_and_never_shows(read_file):
    pdf = make_pdf([["Secreto."]], encrypt="clave")
    assert read_file("a.pdf", pdf, password="clave").documents[0].text == "Secreto."
    assert read_file("b.pdf", make_pdf([["Libre."]]), password="clave").documents[0].text == "Libre."
    with pytest.raises(IngestError, match=r"a\.pdf is encrypted.*--password"):
        read_file("a.pdf", pdf)
    with pytest.raises(IngestError, match=r"a\.pdf does not open with the password") as refusal:
        read_file("a.pdf", pdf, password="equivocada")
    assert "equivocada" not in str(refusal.value)


def test_a_latex_table_keeps_its_cells(read, data):
    text = read(data / "documents" / "multicolumn.pdf", language="en").documents[0].text
    assert "\nCzech Republic | 10.7 | 78,866 | Prague | Czech\n" in text


def after(text, x=72):
    return x + stringWidth(text, "Helvetica", 12)


@pytest.mark.parametrize("accents_last", [False, True])
def test_an_accent_drawn_apart_goes_on_its_letter(read_file, accents_last):
    pieces = [(72, 700, "La canci"), (after("La canci") + 1, 700, "´"), (after("La canci"), 700, "on del ni")]
    pieces += [(after("La cancion del ni") + 1, 700, "˜"), (after("La cancion del ni"), 700, "no de ")]
    pieces += [(after("La cancion del nino de ") + 2, 703, "´"), (after("La cancion del nino de "), 700, "Avila: ^_^")]
    page = sorted(pieces, key=lambda piece: piece[2] in "´˜") if accents_last else pieces
    assert read_file("a.pdf", drawn(page)).documents[0].text == "La canción del niño de Ávila: ^_^"


def test_text_printed_twice_for_bold_is_read_once(read_file):
    lines = [(72, 700 - 14 * n, f"llega la lluvia muy muy {word} y") for n, word in enumerate("abcdefgh")]
    again = [(x + 0.4, y - 0.3, text) for x, y, text in lines]
    assert read_file("a.pdf", drawn(lines + again)).documents[0].text == " ".join(text for *_, text in lines)


PROSE = [f"y el agua de la acequia sigue bajando por el bancal {name}" for name in "abcdefghijk"]


@pytest.mark.parametrize(("x", "step", "apart"), [(40, 1, False), (40, 1, True), (520, 1, False), (40, 5, False)])
def test_line_numbers_stay_out_of_the_text(read_file, x, step, apart):
    page = []
    for number, text in enumerate(PROSE, 1):
        row = [(72, 700 - 14 * number, text)] + [(x, 700 - 14 * number, str(number), 9)] * (number % step == 0)
        page += sorted(row)
    page.sort(key=lambda piece: apart and piece[2].isdecimal())
    assert read_file("a.pdf", drawn(page)).documents[0].text == " ".join(PROSE)


def test_numbers_that_are_the_texts_own_stay(read_file):
    rows = ["Riega el huerto al amanecer.", "Poda los manzanos en febrero.", "Recoge la fruta con cuidado."]
    page = [piece for n, text in enumerate(rows, 1) for piece in [(40, 700 - 14 * n, str(n)), (72, 700 - 14 * n, text)]]
    assert read_file("a.pdf", drawn(page)).documents[0].text.split()[::6] == ["1", "2", "3"]


def test_notes_drawn_last_first_are_read_in_order_and_a_mark_leaves_its_year(read_file):
    text = [(72, 700, "Fue en 1955"), (after("Fue en 1955"), 704, "1", 8), (148, 700, "junto al molino")]
    foot = [(72, 80, "2 Hoy es un", 9), (72, 69, "almacén.", 9), (72, 102, "1 O un año", 9), (72, 91, "después.", 9)]
    pdf = drawn([*text, (after("junto al molino", 148), 704, "2", 8), *foot])
    assert list(paragraphs(read_file("a.pdf", pdf)).values()) == [
        "Fue en 1955[1] junto al molino[2]",
        "[1] O un año después.",
        "[2] Hoy es un almacén.",
    ]


@pytest.mark.parametrize(("angle", "shown"), [(90, 0), (180, 0), (270, 0), (90, 90), (0, 90), (0, 270)])
def test_a_page_printed_or_shown_sideways_reads_like_an_upright_one(read_file, angle, shown):
    canvas = Canvas(buffer := io.BytesIO(), pagesize=(900, 900))
    canvas.setPageRotation(shown)
    canvas.translate(450, 450)
    canvas.rotate(angle)
    for row, line in enumerate([*(text for *_, text in OPENING), ENDING, "", "Otro párrafo."]):
        canvas.drawString(-200, -14 * row, line)
    canvas.save()
    assert list(paragraphs(read_file("a.pdf", buffer.getvalue())).values()) == [SENTENCE, "Otro párrafo."]


def test_signs_that_only_tex_names_are_read(read, data, write):
    writer = PdfWriter()
    writer.add_page(PdfReader(data / "documents" / "GeoTopo-komprimiert.pdf").pages[8])
    writer.write(path := write("a.pdf", b""))
    text = read(path, language="de").documents[0].text
    assert "↦→" in text
    assert "7→" not in text
