import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atlas import Atlas, AtlasError
from tests.cases import BOTH

FILLER = "El agua baja por la acequia mayor y riega los bancales de abajo antes del mediodía. "


def sections(fragments):
    return [fragment.section for fragment in fragments]


def test_a_spanish_question_finds_english_passages(atlas):
    assert sections(atlas.search("¿Qué es el perdón?", ["sample-en"], k=3)) == ["Forgiveness"] * 3


@pytest.mark.parametrize(
    ("word", "found"),
    [
        ("corazón", "corazón"),
        ("λόγος", "λόγος"),
        ("ΛΌΓΟΣ", "λόγος"),
        ("oracion", "oración"),
        ("habia", "había"),
        ("año", "año"),
        ("ano", None),
    ],
)
def test_keywords_ignore_accents_but_not_the_tilde_of_enye(atlas, write, word, found):
    atlas.ingest(
        "libro",
        [write("a.txt", "Mi corazón late.\n\nEl λόγος habla.\n\nUna oración.\n\nNo había luz.\n\nPasó un año.")],
    )
    hits = [fragment.text for fragment in atlas.search(word, ["libro"]) if fragment.scores["keywords"] > 0]
    assert [found in text for text in hits[:1]] == ([True] if found else [])


def test_the_last_sentence_of_a_very_long_paragraph_is_found(atlas, write):
    atlas.ingest("libro", [write("a.txt", FILLER * 45 + "La llave del granero la guarda Inés.")])
    assert (
        atlas.ask("¿Quién guarda la llave del granero?", ["libro"]).statements[0].text
        == "La llave del granero la guarda Inés."
    )


def test_a_small_corpus_is_not_crowded_out_by_a_large_one(atlas, write):
    atlas.ingest("a", [write("a.txt", "\n\n".join(f"El perdón es la paz del día {n}." for n in range(50)))])
    atlas.ingest("b", [write("b.txt", "Perdonar cuesta, pero libera.\n\nSin perdón no hay descanso.")])
    assert [fragment.corpus for fragment in atlas.search("¿Qué es el perdón?", ["a", "b"])].count("b") == 2
    assert [fragment.corpus for fragment in atlas.ask("¿Qué es el perdón?", ["a", "b"]).fragments].count("b") == 2


def test_a_special_token_is_plain_text(with_model, write):
    with_model.ingest("libro", [write("a.txt", "La marca <|endoftext|> cierra el documento.")], language="es")
    turn = with_model.ask("¿Qué marca cierra el documento?", ["libro"], "explain")
    assert turn.statements[0].text == "La marca <|endoftext|> cierra el documento."


@pytest.mark.parametrize("rerank", [True, False])
def test_an_exact_phrase_ranks_its_passage_first(atlas, rerank):
    phrase = "and never lend it to someone"
    assert phrase in atlas.search(phrase, BOTH, rerank=rerank)[0].text


def test_search_ranks_even_what_the_corpus_does_not_address(atlas):
    fragments = atlas.search("¿Qué es un número primo?", BOTH, k=7)
    assert len(fragments) == 7
    assert [f.score for f in fragments] == sorted((f.score for f in fragments), reverse=True)


@pytest.mark.parametrize("corpus", BOTH)
@pytest.mark.parametrize("follow_up", ["¿Y cómo se practica?", "How is it practised?"])
def test_a_follow_up_keeps_the_subject(atlas, corpus, follow_up):
    turn = atlas.ask(follow_up, [corpus], previous="¿Qué es el perdón?")
    assert set(sections(turn.fragments[:2])) <= {"El perdón", "Forgiveness"}
    assert turn.status == "answered"


@pytest.mark.parametrize(
    "question", ["¿Qué es el miedo?", "What is prayer?", "¿Cuántas horas se trabaja al día?", "silencio"]
)
def test_a_complete_question_is_searched_as_if_the_window_were_empty(atlas, question):
    assert atlas.search(question, BOTH, previous="¿Qué es el perdón?") == atlas.search(question, BOTH)


@pytest.mark.parametrize("subject", ["Prayer", "Forgiveness"])
def test_a_follow_up_with_no_word_that_points_back_keeps_the_subject_too(atlas, subject):
    turn = atlas.ask("What are the typical difficulties?", ["sample-en"], previous=f"What is {subject.lower()}?")
    assert sections(turn.fragments)[0] == subject


@pytest.mark.parametrize(
    "off_topic",
    ["¿Qué es un número primo?", "¿Y cuál es la capital de Mongolia?", "How long does it take to boil an egg?"],
)
def test_an_off_topic_question_has_no_evidence_whatever_came_before(with_model, model, off_topic):
    first = with_model.ask(off_topic, BOTH, "explain")
    again = with_model.ask(off_topic, BOTH, "explain", previous="¿Qué es el perdón?")
    assert [(turn.status, turn.fragments, turn.request) for turn in (first, again)] == [("no_evidence", [], None)] * 2
    assert model.requests == []
    assert with_model.ask("¿Qué es el perdón?", BOTH, previous=off_topic).status == "answered"


@pytest.mark.parametrize(("question", "cause"), [(" ¿? ", "empty"), ("a" * 2001, "limit is 2,000")])
def test_a_question_that_cannot_be_asked_is_refused(atlas, question, cause):
    with pytest.raises(AtlasError, match=cause):
        atlas.ask(question, BOTH)


@pytest.fixture(scope="module")
def samples(samples_home):
    return Atlas(samples_home)


@settings(max_examples=6)
@given(
    subject=st.sampled_from(["el perdón", "prayer", "los cuatro pasos", "The mind is a gift", "el alma no muere"]),
    noise=st.text(max_size=5),
    mode=st.sampled_from(["literal", "explain", "define", "map", "compare", "check", "interpret"]),
)
def test_every_fragment_and_quote_equals_its_slice(samples, subject, noise, mode):
    turn = samples.ask(f"{subject} {noise}", BOTH, mode)
    for quote in [*samples.search(subject, BOTH, k=2), *turn.fragments, *turn.cited()]:
        document = samples.library.edition(quote.corpus, quote.edition).texts.document(quote.document)
        assert quote.text == document.text[quote.start : quote.end] != ""
        assert quote.text in samples.show(quote.corpus, quote.ref).text


def test_a_bare_topic_in_the_other_language_is_answered(atlas):
    assert sections(atlas.ask("el miedo", ["sample-en"]).fragments)[0] == "Fear"


def test_a_manifests_glossary_leads_to_the_books_own_term(atlas, write):
    write(
        "libro/a.txt", "The Zorvane is the undoing of error.\n\nExpiation belongs to the past.\n\nBread is baked daily."
    )
    atlas.ingest("libro", [write("libro/corpus.toml", "[glossary]\n'expiación' = 'Zorvane'")])
    turn = atlas.ask("¿Qué es la expiacion?", ["libro"], "define")
    assert (turn.terms[0].term, turn.statements[0].text) == ("Zorvane", "The Zorvane is the undoing of error.")
    assert turn.window == ["¿Qué es la expiacion?"]
