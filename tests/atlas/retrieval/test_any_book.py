"""A book with no manifest, in an old spelling, cut into short verses."""

import pytest

from atlas import Atlas
from atlas.retrieval.questions.lexicon import is_conjugated, translations

VERSES = [
    "Y subió Jotham de la ciudad hasta Beth-lehem, y moró allí siete años.",
    "Y reinó Achâz en su lugar, y edificó altares en los montes.",
    "Y vino Bath-sheba al rey, y le pidió la viña del collado.",
    "Y el rey Bela murió viejo, y fué sepultado con sus padres.",
    "Y le crucificaron fuera de la ciudad, y el pueblo miraba.",
    "La envidia es carcoma de los huesos.",
    "Y los pastores de Bethlehem guardaban el ganado de noche,",
    "Porque los lobos bajaban de la sierra.",
    "Y Achâz hizo traer un relox de sol, y púsolo Achâz en las gradas.",
    "Y hubo grande hambre en la tierra.",
]
ITEM = "es tan largo como el día de la siega, y los ancianos lo cuentan despacio a sus hijos junto al fuego. " * 4


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    oaths = ["Los ocho juramentos del gremio son estos:", *(f"{n}. El juramento {ITEM}".strip() for n in range(1, 9))]
    (folder / "a.md").write_text("\n\n".join(["# Reyes", *VERSES, "# Gremios", *oaths]), encoding="utf-8")
    atlas = Atlas(folder / "home")
    atlas.ingest("viejo", [folder / "a.md"], language="es")
    return atlas


@pytest.mark.parametrize(
    ("name", "spellings"),
    [("Belén", ["Beth-lehem", "Bethlehem"]), ("Acaz", ["Achâz"]), ("Betsabé", ["Bath-sheba"]), ("Jotam", ["Jotham"])],
)
def test_a_name_is_found_as_the_book_spells_it_and_the_concordance_offers_the_same(old, name, spellings):
    turn = old.ask(f"¿Qué se sabe de {name}?", ["viejo"])
    assert any(spelling in turn.fragments[0].text for spelling in spellings)
    assert turn.receipt.queries[0].terms == {name: spellings[0]}
    offered = [related.word for related in old.related_words(name, "viejo")]
    assert offered[: len(spellings)] == [spelling.lower() for spelling in spellings]


def test_a_name_is_not_translated_as_the_word_that_it_looks_like(atlas):
    assert atlas.ask("¿Qué dice sobre los que temen?", ["sample-en"]).status == "answered"
    assert atlas.ask("¿Quién fue Temán?", ["sample-en"]).status == "no_evidence"


def test_a_name_that_the_book_lacks_is_not_taken_for_another(old):
    turn = old.ask("¿Quién fue Napoleón?", ["viejo"])
    assert (turn.status, turn.receipt.queries[0].terms) == ("no_evidence", {})


@pytest.mark.parametrize(
    ("subject", "verse"), [("la envidia", 5), ("la crucifixión", 4), ("la hambruna", 9), ("envy", 5)]
)
def test_a_book_is_not_silent_on_a_subject_whose_words_it_uses(old, subject, verse):
    assert old.ask(subject, ["viejo"]).fragments[0].text == VERSES[verse]


def test_a_sentence_that_runs_into_the_next_verse_is_shown_whole(old):
    assert old.ask("¿Quiénes guardaban el ganado?", ["viejo"]).fragments[0].text == "\n\n".join(VERSES[6:8])


def test_a_list_that_does_not_fit_says_where_it_goes_on(old):
    turn = old.ask("¿Cuáles son los ocho juramentos del gremio?", ["viejo"])
    first = turn.fragments[0]
    shown = first.text.count("El juramento")
    assert old.show("viejo", first.list_goes_on_at).text.startswith(f"{shown + 1}. El juramento")
    for form in ("markdown", "html"):
        assert "The list goes on at" in old.export(turn, form).content.decode()


@pytest.mark.parametrize(
    ("question", "counts"),
    [
        ("¿Cuántas veces aparece Achâz en el libro?", {"Achâz": 3}),
        ("cuantas veces se menciona la palabra «rey»", {"rey": 2}),
        ("¿Cuántas veces sale Belén?", {"Beth-lehem": 1, "Bethlehem": 1}),
        ("How many times does the word envy appear?", {"envidia": 1}),
    ],
)
def test_asking_how_often_a_word_occurs_gets_the_concordances_total(old, question, counts):
    turn = old.ask(question, ["viejo"])
    assert {report.term: report.occurrences for report in turn.terms} == counts
    assert {term: old.concordance(term, ["viejo"]).total for term in counts} == counts


def test_a_word_that_never_occurs_is_said_not_to(old):
    turn = old.ask("¿Cuántas veces aparece «teléfono»?", ["viejo"])
    assert "“teléfono” does not occur in viejo." in turn.notices


@pytest.mark.parametrize(
    ("word", "meaning"),
    [("oraba", "pray"), ("durmieron", "sleep"), ("luces", "light"), ("perdonarle", "forgive"), ("piensa", "think")],
)
def test_an_inflected_word_is_translated(word, meaning):
    assert meaning in translations(word, "es", "en")


def test_a_verb_is_told_from_a_noun():
    assert [is_conjugated(word, "es") for word in ("vivió", "hora", "vivir")] == [True, False, False]
