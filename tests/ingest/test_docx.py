import pytest

from ingest import IngestError
from tests.cases import make_docx, paragraphs, sections, word_paragraph, zipped

STYLES = (
    '<w:style w:type="paragraph" w:styleId="Ttulo1"><w:name w:val="heading 1"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="Base"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
    '<w:style w:type="paragraph" w:styleId="Mio"><w:basedOn w:val="Base"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="Ttulo"><w:name w:val="Title"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="TDC1"><w:name w:val="toc 1"/></w:style>'
)


def styled(text, style):
    return word_paragraph(text, f'<w:pStyle w:val="{style}"/>')


def test_styles_give_the_title_and_sections_and_a_note_stays_in_its_own(read_file):
    body = [
        styled("El huerto", "Ttulo"),
        styled("Uno 1", "TDC1"),
        styled("Uno", "Ttulo1"),
        word_paragraph("Texto.", more='<w:r><w:footnoteReference w:id="2"/></w:r>'),
        styled("Dos", "Mio"),
        word_paragraph("Fin."),
    ]
    note = f'<w:footnote w:id="2">{word_paragraph("Nota.")}</w:footnote>'
    corpus = read_file("a.docx", make_docx("".join(body), styles=STYLES, footnotes=note))
    assert corpus.documents[0].title == "El huerto"
    assert sections(corpus) == [("", "El huerto"), ("Uno", "Texto.[1]"), ("Uno", "[1] Nota."), ("Uno › Dos", "Fin.")]


def test_automatic_numbers_are_the_ones_word_prints(read_file):
    numbering = (
        '<w:abstractNum w:abstractNumId="0">'
        '<w:lvl w:ilvl="0"><w:start w:val="3"/><w:lvlText w:val="Artículo %1."/></w:lvl>'
        '<w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%2)"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )
    body = "".join(
        word_paragraph("x", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{of}"/></w:numPr>')
        for of, depth in [(1, 0), (1, 1), (1, 1), (0, 0), (1, 0), (1, 1), (2, 0)]
    )
    texts = list(paragraphs(read_file("a.docx", make_docx(body, numbering=numbering))).values())
    assert texts == ["Artículo 3. x", "a) x", "b) x", "x", "Artículo 4. x", "a) x", "Artículo 1. x"]


def test_fields_insertions_and_equations_are_read_but_not_deleted_or_hidden_text(read_file):
    more = (
        "<w:fldSimple><w:r><w:t>2</w:t></w:r></w:fldSimple><w:del><w:r><w:delText>no</w:delText></w:r></w:del>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r><w:ins><w:r><w:t>: </w:t></w:r></w:ins>"
        '<oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math"><r><t>a=b</t></r></oMath>'
    )
    corpus = read_file("a.docx", make_docx(word_paragraph("Tabla ", more=more)))
    assert corpus.documents[0].text == "Tabla 2: a=b"
    assert "equations" in corpus.warnings[0].en


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0 and more", "no password"),
        (zipped({"a.txt": "x"}), "not a DOCX"),
        (make_docx("<"), "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(read_file, content, cause):
    with pytest.raises(IngestError, match=f"a.docx.*{cause}"):
        read_file("a.docx", content)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("footnotes", "Ouch[1].[2]\n\n[1] A tachyon walks into a bar.\n\n[2] Fin."),
        ("tables", "Above\n\nTop left | Top right\nBottom left | Bottom right\n\nBelow"),
    ],
)
def test_words_own_files_keep_their_notes_and_tables(read, data, name, text):
    assert read(data / "documents" / f"{name}.docx", language="en").documents[0].text == text


def test_a_text_box_is_read_once_after_its_paragraph(read_file):
    def box(text):
        return f"<w:drawing><w:txbxContent>{word_paragraph(text)}</w:txbxContent></w:drawing>"

    def forms(inner):
        space = "http://schemas.openxmlformats.org/markup-compatibility/2006"
        return f'<w:r><AlternateContent xmlns="{space}">{inner}</AlternateContent></w:r>'

    both = forms(f"<Choice>{box('Uno.')}</Choice><Fallback>{box('Uno.')}</Fallback>")
    more = both + forms(f"<Choice>{box('Dos.')}</Choice>") + "<w:r><w:t>sigue.</w:t></w:r>"
    assert read_file("a.docx", make_docx(word_paragraph("Texto que ", more=more))).documents[0].text == (
        "Texto que sigue.\n\nUno.\n\nDos."
    )


def test_an_inserted_file_is_read_in_its_place_or_named(read_file):
    links = '<Relationship Id="a" Target="/word/a.mht"/><Relationship Id="b" Target="b.bin"/>'
    members = {
        "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
        "word/a.mht": "Content-Type: text/html; charset=utf-8\n"
        "Content-Transfer-Encoding: quoted-printable\n\n<p>A=C3=B1o.",
    }
    body = f'{styled("Uno", "Ttulo1")}<w:altChunk w:id="a"/><w:altChunk w:id="b"/>{word_paragraph("Fin.")}'
    corpus = read_file("a.docx", make_docx(body, styles=STYLES, members=members))
    assert sections(corpus) == [("Uno", "Año."), ("Uno", "Fin.")]
    assert "a.docx has an inserted part, word/b.bin" in corpus.warnings[0].en


def test_a_word_struck_twice_is_marked_as_struck(read_file):
    body = word_paragraph("Vino ", more='<w:r><w:rPr><w:strike w:val="0"/><w:dstrike/></w:rPr><w:t>no</w:t></w:r>')
    assert read_file("a.docx", make_docx(body)).documents[0].text == "Vino ~~no~~"
