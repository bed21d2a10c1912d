"""Gutenberg texts and verse."""

import textwrap

import pytest

from tests.cases import make_pdf, paragraphs, sections

PROSE = (
    "El hortelano sale temprano y recorre los bancales uno por uno, sin prisa, y cuando llega a la acequia se detiene "
    "y mira si el agua baja turbia o clara. Luego vuelve a la casa y anota en su cuaderno todo lo que ha visto."
)
STANZAS = [
    "Sube el humo del tejado,\nbaja el río del pinar,\ny el molino, ya cansado,\nno se quiere despertar.",
    "Canta el mirlo en la ventana\nsu canción de no volver\ny se queda la mañana\nsin saber qué responder.",
]
GUTENBERG = """The Project Gutenberg eBook of The Mill

Title: The Mill
       and its Pond

*** START OF THIS PROJECT GUTENBERG EBOOK THE MILL ***

Produced by Some Volunteers


CONTENTS

CHAPTER I. Water
CHAPTER II. Flour




BOOK ONE




CHAPTER I.

WATER


It was _not_ the wheel that the miller called his _old and faithful
friend_, but the pond, on which he wrote ____ in his will.

Chapter and verse were quoted at him.




CHAPTER II. Flour


It was white.

End of Project Gutenberg's The Mill

*** END OF THIS PROJECT GUTENBERG EBOOK THE MILL ***

Donations are welcome.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_gutenberg_text_loses_its_wrapper_and_gains_its_chapters(read_file, line_end):
    corpus = read_file("pg1.txt", GUTENBERG.replace("\n", line_end))
    assert corpus.documents[0].title == "The Mill and its Pond"
    assert "notices before and after the book were left out" in corpus.warnings[0].en
    assert sections(corpus) == [
        ("CONTENTS", "CHAPTER I. Water\nCHAPTER II. Flour"),
        (
            "BOOK ONE › CHAPTER I. WATER",
            "It was not the wheel that the miller called his old and faithful friend, but the pond, on which he wrote "
            "____ in his will.",
        ),
        ("BOOK ONE › CHAPTER I. WATER", "Chapter and verse were quoted at him."),
        ("BOOK ONE › CHAPTER II. Flour", "It was white."),
    ]


@pytest.mark.parametrize("extension", ["txt", "md", "pdf"])
@pytest.mark.parametrize("prose", [0, 4], ids=["alone", "among prose"])
def test_verse_keeps_its_lines_and_prose_does_not(read_file, extension, prose):
    text = "\n\n".join([*[textwrap.fill(PROSE, 72)] * prose, *STANZAS])
    corpus = read_file(f"a.{extension}", make_pdf([text.split("\n")]) if extension == "pdf" else text)
    assert list(paragraphs(corpus).values()) == [*[PROSE] * prose, *STANZAS]


@pytest.mark.parametrize("width", range(28, 100, 9))
def test_prose_is_joined_at_any_width_and_beside_any_other(read_file, width):
    for other in (width, 72):
        text = "\n\n".join(textwrap.fill(PROSE, own) for own in (other, width, other, other))
        assert list(paragraphs(read_file("a.txt", text)).values()) == [PROSE] * 4


def test_a_short_sentence_of_a_gutenberg_text_is_no_heading(read_file):
    texts = ["What lay on the table?", "A letter.", "Act now.", "And so she did."]
    book = "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n" + "\n\n".join([*texts, "Act Two", "Rain fell."])
    assert sections(read_file("a.txt", book)) == [*(("", text) for text in texts), ("Act Two", "Rain fell.")]


@pytest.mark.parametrize(
    ("language", "wrapped", "whole"),
    [
        ("en", "remember—\nand", "remember—and"),
        ("es", "—dijo—\ny", "—dijo— y"),
        ("es", "1914–\n1918", "1914–1918"),
        ("en", "and/\nor", "and/or"),
        ("en", "one— two—\nthree", "one— two— three"),
    ],
)
def test_a_dash_at_a_lines_end_is_spaced_as_the_text_spaces_it(read, write, language, wrapped, whole):
    assert whole in read(write("a.md", f"{PROSE} {wrapped} {PROSE}"), language=language).documents[0].text
