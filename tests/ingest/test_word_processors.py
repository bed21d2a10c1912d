"""ODT and RTF."""

import pytest

from ingest import IngestError
from tests.cases import make_odt, sections


def test_an_odt_gives_its_sections_notes_lists_and_tables(read_file):
    styles = (
        '<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>'
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="a" '
        'style:num-suffix=")" text:start-value="2"/></text:list-style>'
    )
    note = (
        "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Nota.</text:p></text:note-body>"
    )
    item, cell = (
        "<text:list-item><text:p>x</text:p></text:list-item>",
        "<table:table-cell><text:p>c</text:p></table:table-cell>",
    )
    body = (
        "<text:tracked-changes><text:p>Borrado.</text:p></text:tracked-changes>"
        '<text:p text:style-name="Title">La era</text:p><text:h text:outline-level="1">Uno</text:h>'
        f'<text:p>Son{note}</text:note><text:s/>10<text:span text:style-name="up">2</text:span><text:line-break/>pasos'
        "<office:annotation><text:p>Comentario.</text:p></office:annotation>.</text:p>"
        f'<text:p text:style-name="Heading_20_2">Dos</text:p><text:list text:style-name="L">{item * 2}</text:list>'
        f"<table:table><table:table-row>{cell * 2}</table:table-row></table:table>"
    )
    corpus = read_file("a.odt", make_odt(body, styles=styles))
    assert corpus.documents[0].title == "La era"
    assert sections(corpus) == [
        ("", "La era"),
        ("Uno", "Son[1] 10²\npasos."),
        ("Uno", "[1] Nota."),
        ("Uno › Dos", "b) x"),
        ("Uno › Dos", "c) x"),
        ("Uno › Dos", "c | c"),
    ]


def test_an_encrypted_odt_says_so(read_file):
    with pytest.raises(IngestError, match=r"a\.odt is encrypted"):
        read_file("a.odt", make_odt("", members={"META-INF/manifest.xml": "<a><encryption-data/></a>"}))


def test_an_rtf_gives_its_sections_notes_lists_and_tables(read_file):
    source = (
        r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}{\stylesheet{\s0 Normal;}{\s2 heading 2;}{\*\cs9 Letra;}}"
        r"{\info{\title La era}{\author Ana}}{\header\pard Cabecera\par}\pard\outlinelevel0 Uno\par"
        r"\pard Son{\super\chftn}{\*\footnote\pard\chftn Nota.} 10{\super 2}\line {\v oculto}{\strike no} "
        r"{\field{\*\fldinst HYPERLINK x}{\fldrslt pasos}}{\pict\bin2 }{}.\par\pard\s2 Dos\par"
        r"\pard{\listtext a)\tab}x\par\trowd\pard\intbl c\cell d\par e\cell\row\pard Fin.}"
    )
    corpus = read_file("a.rtf", source)
    assert (corpus.documents[0].title, corpus.warnings) == ("La era", [])
    assert sections(corpus) == [
        ("Uno", "Son[1] 10²\n~~no~~ pasos."),
        ("Uno", "[1] Nota."),
        ("Uno › Dos", "a) x"),
        ("Uno › Dos", "c | d e"),
        ("Uno › Dos", "Fin."),
    ]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\ansicpg1252 A\'f1o \ldblquote x\rdblquote  \{\\\}", "Año “x” {\\}"),
        (r"{\fonttbl{\f1\fcharset204 A;}{\f2\fcharset128 B;}}{\f1\'e4\'e0} {\f2\'93\'fa}", "да 日"),
        (r"\u955?\u972\'3f{\uc0\u947}{\uc2\u959 ab}\u962? \u-10179?\u-8704?", "λόγος 😀"),
        ("\\mac A\\'96o\\\nDos", "Año\n\nDos"),
        (r"Un {\field{\*\fldinst EQ \\o\\ad(\\s\\up 9(hi),sol)}{\fldrslt}}.", "Un sol."),
        (r"Uno}} y dos", "Uno y dos"),
    ],
)
def test_an_rtf_is_decoded_as_it_says(read_file, source, text):
    assert read_file("a.rtf", rf"{{\rtf1 {source}}}").documents[0].text == text


def test_an_rtf_that_is_cut_short_says_so(read_file):
    corpus = read_file("a.rtf", r"{\rtf1 Uno y {\i do")
    assert corpus.documents[0].text == "Uno y do"
    assert "a.rtf ends too soon" in corpus.warnings[0].en
