"""Books in other scripts, with notes, in verse and with verses, as the library finds things in them."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from atlas.library import keyword_index as keywords
from atlas.library.nomenclature import Nomenclature
from atlas.library.notation import Notation
from atlas.library.references import Located, References
from atlas.library.texts import Texts, write_texts
from atlas.library.word_index import WordIndex
from atlas.retrieval.phrases import bare, find_phrase
from ingest import Document, Place

SCRIPTS = ["河边有一座旧磨坊。", "שָׁלוֹם עַל הַבַּיִת", "ἡ ψυχὴ καὶ τῇ ψυχῇ", "El molino¹ no muele."]


@pytest.mark.parametrize(
    ("wording", "source"),
    [
        ("La riada de 1955 se llevó el puente", "La riada de 1955[2] se llevó el puente"),
        ("en el prado, donde había sombra", "en el prado,[a][3] donde había sombra"),
        ("junto al molino con su rueda", "junto al molino¹² con su rueda"),
        ("junto al molino", "junto al molino¹ con su rueda"),
        ("until the flood, and after", "until the flood [1], and after"),
        ("el molino[1] muele", "el molino[1] muele"),
        ("sube el humo, / baja el río // y calla", "sube el humo,\nbaja el río\n\ny calla"),
        ("uno / dos", "uno/dos"),
        ("旧磨坊。", SCRIPTS[0]),
        ("שלום על", SCRIPTS[1]),
        ("η ψυχη και", SCRIPTS[2]),
    ],
)
def test_a_true_quotation_is_found(wording, source):
    assert find_phrase(bare(wording), source)


@pytest.mark.parametrize(
    ("wording", "source"),
    [
        ("el alma muere", "el alma [no] muere"),
        ("and he said am here", "and he said [I] am here"),
        ("son 10 pasos", "son 10² pasos"),
        ("son 10", "son 10² pasos"),
        ("y/o", "y o"),
        ("la oracion", "la oración"),
        ("לום", SCRIPTS[1]),
        ("ἡ ψυχῇ", SCRIPTS[2]),
    ],
)
def test_another_wording_is_not(wording, source):
    assert not find_phrase(wording, source)


@pytest.mark.parametrize(("word", "uses"), [("磨", 1), ("שלום", 1), ("ΨΥΧΗ", 2), ("ψυχῇ", 1), ("molino", 1), ("él", 0)])
def test_the_word_index_finds_a_word_as_it_is_typed(word, uses):
    index = WordIndex([Document("a", "", "\n\n".join(SCRIPTS), ())])
    assert index.forms_of(word)[index.ids].sum() == uses


@pytest.mark.parametrize("is_older", [False, True])
def test_keywords_find_other_scripts_in_an_older_index_too(tmp_path, monkeypatch, is_older):
    with monkeypatch.context() as older:
        if is_older:  # It held whatever stood between spaces and signs, with its points.
            older.setattr(keywords, "words", lambda text: re.findall(r"[^\s。.]+", text.lower()))
            older.setattr(keywords, "search_keys", lambda word, _: (word,))
        keywords.write_keywords(tmp_path, SCRIPTS, "zh")
    index = keywords.Keywords(tmp_path, "zh")
    for holder, typed in [(0, "磨坊"), (0, SCRIPTS[0]), (1, "שלום"), (1, "שָׁלוֹם"), (2, "ψυχη"), (3, "molino")]:
        assert index.with_all_of(typed).nonzero()[0].tolist() == [holder]


def test_a_recognised_place_is_stored_and_an_older_edition_has_none(tmp_path):
    place = Place(0, 5, "a, p. 1 ¶1", "a, p. 1", "", 1, recognised=True)
    write_texts(path := tmp_path / "texts.sqlite", [Document("a", "", "Texto", (place,))], [])
    assert Texts(path).document("a").places == (place,)
    with closing(sqlite3.connect(path)) as database:
        database.execute("ALTER TABLE places DROP COLUMN recognised")
    assert Texts(path).places() == [Located("a", replace(place, recognised=False))]


@pytest.mark.parametrize(
    ("typed", "refs"),
    [
        ("Génesis 1:2", ["Génesis 1:2"]),
        ("genesis 1.2", ["Génesis 1:2"]),
        ("Gén. 1,1-2", ["Génesis 1:1", "Génesis 1:2"]),
        ("1 Sam 2:1", ["1 Samuel 2:1"]),
        ("Salmos 1", ["Salmos 1:1", "Salmos 1:2"]),
        ("Salmos 1:2–2:1", ["Salmos 1:2", "Salmos 2:1"]),
        ("Sa 1:2", []),
        ("Génesis 3:1", []),
    ],
)
def test_a_verse_opens_by_its_book_chapter_and_number(read, write, typed, refs):
    for book in ("Génesis", "1 Samuel", "Salmos", "Santiago"):
        folder = write(f"libros/{book}.txt", "1:1 Uno.\n1:2 Dos.\n2:1 Tres.").parent
    documents = read(folder, language="es").documents
    places = [Located(document.name, place) for document in documents for place in document.places]
    references = References("a", places, {document.name: "" for document in documents}, Notation(Nomenclature()))
    assert [places[at].place.label for at in references.look_up(typed)] == refs
