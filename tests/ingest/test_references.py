"""The references that numbered texts print, found with no pattern."""

import pytest

from ingest import IngestError
from tests.cases import make_docx, make_epub, make_odt, make_pdf, paragraphs, word_paragraph

FORMATS = {
    "txt": "\n".join,
    "md": "\n\n".join,
    "html": lambda lines: "".join(f"<p>{line}</p>" for line in lines),
    "epub": lambda lines: make_epub({"a.html": FORMATS["html"](lines)}),
    "docx": lambda lines: make_docx("".join(map(word_paragraph, lines))),
    "odt": lambda lines: make_odt("".join(f"<text:p>{line}</text:p>" for line in lines)),
    "pdf": lambda lines: make_pdf([lines]),
}
ONE, TWO, THREE = (
    "Quien siembra en enero recoge en agosto.",
    "El agua mansa también llena el cántaro.",
    "No cuentes los higos antes de que maduren.",
)


def cited(corpus):
    return {ref: text for ref, text in paragraphs(corpus).items() if "¶" not in ref}


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("form", ["{ref} (21.{n}) {text}", "(21.{n}) {ref} {text}", "{ref} {text}"])
def test_numbered_paragraphs_are_cited_by_their_numbers(read_file, extension, form):
    expected = {"1:0.1": ONE, "1:0.2": TWO, "1:1.1": THREE}
    lines = [form.format(ref=ref, n=n, text=text) for n, (ref, text) in enumerate(expected.items(), 1)]
    assert cited(read_file(f"a.{extension}", FORMATS[extension](["Documento 1", *lines]))) == expected


@pytest.mark.parametrize(
    "text",
    [
        f"Capítulo 1\n1 {ONE}\n2-3 {TWO}\n4 {THREE}",
        f"Capítulo 1\n1 {ONE} 2–3 {TWO} 4 {THREE}",
        f"Capítulo 1\n¹{ONE} ²⁻³{TWO} ⁴{THREE}",
        f"1:1 {ONE}\n1:2-3 {TWO}\n1:4 {THREE}",
    ],
)
def test_joined_verses_are_cited_together(read_file, text):
    assert cited(read_file("Dichos.txt", text)) == {"Dichos 1:1": ONE, "Dichos 1:2-3": TWO, "Dichos 1:4": THREE}


def test_a_raised_reference_is_found_too(read_file):
    page = f"<p><sup>1:0.1 (21.1)</sup>{ONE}<p><sup>1:0.2</sup> <sup>(21.2)</sup> {TWO}"
    assert cited(read_file("a.html", page)) == {"1:0.1": ONE, "1:0.2": TWO}


def test_verses_of_different_files_have_their_books_names(read, write):
    for name in ("01-Refranes", "2 Dichos"):
        folder = write(f"libro/{name}.txt", f"Edición de 1909\n1:1 {ONE}\n1:2 {TWO}\n2:1 {THREE}").parent
    expected = [f"{book} {verse}" for book in ("Refranes", "2 Dichos") for verse in ("1:1", "1:2", "2:1")]
    assert list(cited(read(folder, language="es"))) == expected
    assert list(cited(read(folder, write("m.toml", r"reference_pattern = '\d+:\d+'"), language="es"))) == expected


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("txt", "Refranes\n1:1 {0}\n1:2 {1}\nDichos\n1:1 {2}"),
        ("txt", "Refranes 1:1\t{0}\nRefranes 1:2\t{1}\nDichos 1:1\t{2}"),
        ("txt", "Refranes\n\n1:1 {0} 1:2 {1}\n\nDichos\n\n1:1 {2}"),
        ("txt", "Refranes\nCapítulo 1\n1 {0}\n2 {1}\nDichos\nCAPÍTULO I\n1 {2}"),
        ("txt", "Refranes 1\n\n1 {0} 2 {1}\n\nDichos 1\n\n1 {2}"),
        ("md", "# Todo\n## Refranes\n### Capítulo 1\n#### La siembra\n1. {0}\n2. {1}\n## Dichos\n### 1\n1. {2}"),
        ("md", "# Refranes\n1:1 {0}\n\n1:2 {1}\n# Dichos\n1:1 {2}"),
        ("html", "<h2>Refranes 1</h2><p><sup>1</sup>{0} <sup>2</sup>{1}<h2>Dichos 1</h2><p><sup>1</sup>{2}"),
        ("html", "<h1>Refranes</h1><h2>Chapter 1</h2><ol><li>{0}<li>{1}</ol><h1>Dichos</h1><h2>Chapter 1</h2><p>1 {2}"),
    ],
)
def test_books_and_chapters_are_found_however_they_are_headed(read_file, extension, text):
    corpus = read_file(f"todo.{extension}", text.format(ONE, TWO, THREE))
    assert cited(corpus) == {"Refranes 1:1": ONE, "Refranes 1:2": TWO, "Dichos 1:1": THREE}


@pytest.mark.parametrize(
    "text",
    [
        "1. {0}\n2. {1}\n3. {2}",
        "# Semana 1\n1. Regar\n2. Podar\n3. Abonar\n# Semana 2\n1. Segar",
        "# Tema 1\n1. ¿Cuándo se siembra el trigo en la sierra?\n2. ¿Y cuándo se siega el de la vega?\n3. ¿Por qué?",
        "# Capítulo 1\n{0} {1} {2} {0}\n\n1. {0}\n2. {1}\n3. {2}\n\n{0} {1}",
        "9:00 {0}\n\n9:30 {1}\n\n9:31 {2}\n\n9:32 {2}",
        "10:15 {0}\n\n11:30 {1}\n\n12:45 {2}",
        "{0} {1} {2} Así lo dice el texto:\n\n3:1 {0}\n\n3:2 {1}\n\n{2} {1} {0}",
    ],
    ids=["a list", "tasks", "questions", "a list in a chapter", "a log", "a timetable", "a citation"],
)
def test_other_numbers_are_no_references(read_file, text):
    assert not cited(read_file("Notas 1.md", text.format(ONE, TWO, THREE)))


@pytest.mark.parametrize(
    ("pattern", "cause"), [(r"((?:\w+ ?)+ \d+:\d+)", "reference_pattern"), (r"(\w|\w\w|.)+\1\1\d", "takes too long")]
)
def test_a_pattern_that_would_never_end_is_refused(read, write, pattern, cause):
    manifest = write("m.toml", f"reference_pattern = '{pattern}'")
    with pytest.raises(IngestError, match=cause):
        read(write("a.txt", f"{ONE[:-1]} y {TWO[:-1]} y {THREE[:-1]} 3: fin.\n" * 500), manifest, language="es")


def test_a_number_inside_a_verse_is_not_the_next_verse_if_that_has_its_own_line(read_file):
    verses = ["Vinieron con él sus siervos, 2 hombres y una mujer.", TWO, THREE]
    corpus = read_file("a.txt", "Capítulo 1\n\n" + "\n".join(f"{n} {text}" for n, text in enumerate(verses, 1)))
    assert list(cited(corpus).values()) == verses


def test_the_count_goes_on_past_several_omitted_verses(read_file):
    corpus = read_file("a.txt", "Capítulo 1\n\n" + "\n".join(f"{number} {ONE}" for number in (1, 2, 3, 7, 8)))
    assert [ref.rpartition(":")[2] for ref in cited(corpus)] == ["1", "2", "3", "7", "8"]


@pytest.mark.parametrize("opening", ["1:", ""])
def test_a_soft_hyphen_joins_a_verses_first_line_to_the_next(read_file, opening):
    lines = [f"{opening}{number} {text}" for number, text in enumerate([ONE, TWO, THREE], 1)]
    corpus = read_file("a.txt", "Capítulo 1\n\n" + "\n\n".join(lines).replace("recoge", "re\u00ad\ncoge"))
    assert list(cited(corpus).values()) == [ONE, TWO, THREE]
