from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest import sentences, split_passages
from ingest.assembly import assemble
from ingest.drafts import Block, Draft, Line, Page

PIECES = [
    "El alma ",
    "no muere. ",
    "¿Por qué? ",
    "Dr. ",
    "“Sí.” ",
    "lista:",
    "1. ",
    "espi-",
    "ﬁn",
    "e\u0301",
    "😀",
    "x" * 50,
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=12).map("".join)
LINES = st.builds(Line, TEXT, st.booleans(), st.sampled_from([None, Page(1, "i"), Page(2, "1")]))
BLOCKS = st.lists(st.builds(Block, st.lists(LINES, max_size=4), st.sampled_from(["", "A"])), max_size=6)


def document_of(blocks):
    return assemble(Draft("d", blocks), "es", Counter())


def lengths(texts):
    return list(map(len, texts))


def inked(text):
    return "".join(text.split())


@given(BLOCKS, st.integers(8, 200))
def test_passages_cover_the_text_in_order_and_fit_the_limit(blocks, limit):
    document = document_of(blocks)
    texts = [document.text[passage.start : passage.end] for passage in split_passages(document, lengths, limit)]
    assert inked("".join(texts)) == inked(document.text)
    assert all(0 < len(text) <= limit and text == text.strip() for text in texts)


@given(BLOCKS)
def test_places_cover_the_text(blocks):
    document = document_of(blocks)
    assert inked("".join(document.text[place.start : place.end] for place in document.places)) == inked(document.text)


@given(TEXT)
def test_sentences_lose_nothing(text):
    assert inked("".join(text[span.start : span.end] for span in sentences(text))) == inked(text)


def test_a_long_paragraph_is_cut_between_sentences():
    document = document_of([Block([Line("El agua baja turbia por la acequia. " * 20)])])
    texts = [document.text[passage.start : passage.end] for passage in split_passages(document, lengths, 200)]
    assert len(texts) > 3
    assert all(text.startswith("El agua") and text.endswith("acequia.") for text in texts)


def test_a_lead_in_stays_with_its_list_and_other_short_paragraphs_stay_apart():
    document = document_of(
        [Block([Line(text)]) for text in ["Hay dos pasos:", "1. Regar.", "2. Podar.", "Fin.", "Otro."]]
    )
    texts = [document.text[passage.start : passage.end] for passage in split_passages(document, lengths, 200)]
    assert texts == ["Hay dos pasos:\n\n1. Regar.\n\n2. Podar.", "Fin.", "Otro."]


def test_a_notes_mark_stays_with_the_sentence_that_calls_it():
    parts = ["It was so.[1]", "Then more came.²", "“They left.”[2][3]", "Nobody stayed."]
    text = " ".join(parts)
    assert [text[span.start : span.end] for span in sentences(text)] == parts


@pytest.mark.parametrize(
    "sentence",
    [
        "El templo fue destruido en el año 587 a. C. por los babilonios.",
        "La Sra. Gómez llegó a EE. UU. en 1950.",
        "Según Sto. Tomás, el alma es forma del cuerpo.",
        "Véase la pág. 3 del núm. 5, escrito en el s. XIX por Dña. Inés.",
        "Así lo dice Jn. 3, 16 con claridad.",
        "The Rev. Brown cites pp. 12 and 14.",
    ],
)
def test_an_abbreviation_does_not_end_a_sentence(sentence):
    text = f"Eso ya se sabe. {sentence} Nadie lo duda."
    assert [text[span.start : span.end] for span in sentences(text)] == ["Eso ya se sabe.", sentence, "Nadie lo duda."]


@pytest.mark.parametrize(
    "parts",
    [
        ["天黑了。", "你去哪里？", "他说：“回家！”", "好。"],
        ["「行こう。」と彼は言った。", "雨です。"],
        ["यह घर है।", "वह कुआँ है।"],
        ["أين البيت؟", "هنا."],
    ],
)
def test_sentences_end_at_the_stops_of_other_scripts(parts):
    text = ("" if parts[0][-1] == "。" else " ").join(parts)
    assert [text[span.start : span.end] for span in sentences(text)] == parts
