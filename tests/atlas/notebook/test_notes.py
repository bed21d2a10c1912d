import gc
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import bm25s
import numpy as np
import pytest

from atlas import AtlasError
from atlas.encoders import DEFAULT_EMBEDDER, Encoders
from atlas.notebook.keyword_index import KeywordIndex
from atlas.notebook.ranking import Query, Ranking


def texts(notes):
    return [note.text for note in notes]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ana vive en Lima", "Ana vive en Quito"),
        ("Entrega el 3 de mayo", "Entrega el 4 de mayo"),
        ("A Ana le gusta el té", "A Ana no le gusta el té"),
        ("Ana supervises Luis", "Luis supervises Ana"),
        ("The fee is $50", "The fee is €50"),
        ("Read papers 1-5", "Read papers 1, 5"),
        ("No, quiero citas largas", "No quiero citas largas"),
        ("The offset is -5", "The offset is 5"),
        ("Ana estudia el capital", "Ana estudia la capital"),
    ],
)
def test_a_note_that_differs_in_substance_is_kept_and_shown_the_one_it_may_contradict(life, first, second):
    life.notebook.remember("El congreso de Salamanca acepta ponencias breves")
    earlier = life.notebook.remember(first)
    later = life.notebook.remember(second)
    assert (later.duplicate, [note.id for note in later.similar]) == (False, [earlier.id])
    life.dream()
    assert texts(life.notebook.notes())[:2] == [second, first]


def test_nearly_the_same_sentence_returns_the_existing_id_and_the_other_similar_notes(notebook):
    first = notebook.remember("A Ana le gusta el té")
    other = notebook.remember("A Ana no le gusta el té")
    again = notebook.remember("  a ana le gusta\nel TE. ")
    assert (again.id, again.duplicate, [note.id for note in again.similar]) == (first.id, True, [other.id])
    assert len(notebook.notes()) == 2


def test_the_same_note_saved_from_several_threads_is_saved_once(notebook):
    with ThreadPoolExecutor(4) as threads:
        saved = list(threads.map(notebook.remember, ["Ana vive en Lima"] * 4))
    assert {one.id for one in saved} == {note.id for note in notebook.notes()}
    assert sorted(one.duplicate for one in saved) == [False, True, True, True]


@pytest.mark.parametrize(("text", "fix"), [("palabra " * 60, "belongs in a corpus"), (" ¿? ", "Write one sentence")])
def test_a_long_or_empty_text_is_refused_and_the_note_that_it_was_to_replace_stays(notebook, text, fix):
    saved = notebook.remember("Ana vive en Lima")
    with pytest.raises(AtlasError, match=fix):
        notebook.remember(text)
    with pytest.raises(AtlasError, match=fix):
        notebook.replace(saved.id, text)
    assert texts(notebook.notes(None)) == ["Ana vive en Lima"]


def test_a_replaced_note_is_history_and_is_not_recalled(notebook):
    old = notebook.remember("Ana vive en Lima")
    new = notebook.replace(old.id, "Ana vive en Quito")
    assert texts(notebook.recall("¿Vive Ana en Lima?").notes) == ["Ana vive en Quito"]
    assert [(note.text, note.successor) for note in notebook.notes("replaced")] == [("Ana vive en Lima", new.id)]
    with pytest.raises(AtlasError, match=f"already replaced by {new.id}"):
        notebook.replace(old.id, "Ana vive en Cuzco")


def test_replacing_with_a_sentence_already_saved_leaves_one_note(notebook):
    old, new = notebook.remember("Ana vive en Lima"), notebook.remember("Ana vive en Quito")
    assert notebook.replace(old.id, "Ana vive en Quito").id == new.id
    assert texts(notebook.notes()) == ["Ana vive en Quito"]


def test_forgetting_leaves_no_trace_on_disk_of_the_note_or_its_history_even_with_the_file_open(life):
    notebook, path = life.notebook, life.atlas.home / "notebook.sqlite"
    with closing(sqlite3.connect(path)) as another_process:
        another_process.execute("SELECT * FROM notes").fetchall()
        old = notebook.remember("Ana vive en Zanzibar")
        life.dream()
        notebook.forget(notebook.replace(old.id, "Ana vive en Tombuctu").id)
        stored = b"".join(file.read_bytes() for file in path.parent.glob("notebook.sqlite*")).lower()
    assert (b"zanzib" in stored, b"tombuc" in stored) == (False, False)
    assert notebook.recall("¿Dónde vive Ana?").notes == []


def test_forgetting_an_earlier_wording_takes_its_summary_from_the_note_that_replaced_it(life):
    old = life.notebook.remember("Ana vive en Lima")
    life.dream()
    life.notebook.replace(old.id, "Ana vive en Quito")
    life.notebook.forget(old.id)
    assert [(n.text, n.summary, n.keywords) for n in life.notebook.notes(None)] == [("Ana vive en Quito", None, [])]


def test_instructions_lead_every_recall_and_are_limited(notebook):
    rules = ["Responde en español", "Cita siempre la página", "Evita los adjetivos", "Numera los apartados"]
    saved = [notebook.remember(rule, instruction=True) for rule in rules]
    assert notebook.remember(rules[0], instruction=True).duplicate
    with pytest.raises(AtlasError, match="already has 4 instructions"):
        notebook.remember("Usa comillas latinas", instruction=True)
    with pytest.raises(AtlasError, match="limit is 160"):
        notebook.replace(saved[0].id, "larga " * 30)
    found = notebook.recall("What is a prime number?")
    assert (texts(found.instructions), found.notes) == (rules, [])
    notebook.replace(saved[0].id, "Responde en catalán")
    assert texts(notebook.recall("x").instructions) == [*rules[1:], "Responde en catalán"]


def test_recall_finds_by_meaning_across_languages_and_is_silent_on_anything_else(life):
    example = life.atlas.notebooks.example("es")
    assert len(example.notes()) == 12
    assert texts(example.recall("When does the reading group meet?").notes)[0].startswith("El grupo de lectura")
    found = example.recall("¿Dónde vive Ana?").notes
    assert texts(found) == ["Ana vive en Lima y está revisando las traducciones."]
    assert (found[0].created, found[0].score) == (life.now, 1)
    for unrelated in ["¿Qué es un número primo?", "How do volcanoes erupt?", "¿Dónde vive Napoleón?"]:
        assert example.recall(unrelated).notes == []


def test_the_example_touches_no_home_and_its_file_goes_with_it(life, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    example = life.atlas.notebooks.example("en")
    assert (len(example.notes()), life.atlas.notebooks.names("local")) == (12, ["default"])
    assert len(list(tmp_path.glob("atlas-example-*"))) == 1
    del example
    gc.collect()
    assert list(tmp_path.glob("atlas-example-*")) == []


def test_recall_returns_at_most_eight_notes_best_first(notebook):
    for number in range(10):
        notebook.remember(f"Chapter {number} of the thesis is about forgiveness")
    found = notebook.recall("What is chapter 7 of the thesis about?").notes
    assert (len(found), found[0].text) == (8, "Chapter 7 of the thesis is about forgiveness")
    assert [note.score for note in found] == sorted((note.score for note in found), reverse=True)


def test_with_vectors_of_another_embedder_words_match_in_four_languages_and_dream_embeds_again(life):
    by_word = {
        "traduccion": "Estoy revisando las traducciones del año pasado",
        "meetings": "The group is meeting in the library",
        "biblioteques": "La meva germana treballa a la biblioteca del poble",
        "cheval": "Mon frère élève des chevaux dans le nord",
    }
    for text in by_word.values():
        life.notebook.remember(text)
    with closing(sqlite3.connect(life.atlas.home / "notebook.sqlite")) as database, database:
        database.executescript("UPDATE notes SET embedder = 'another'; UPDATE notebooks SET revision = 0")
    assert {word: texts(life.notebook.recall(word).notes) for word in by_word} == {w: [t] for w, t in by_word.items()}
    found = life.notebook.recall("ano")
    assert found.notes == []
    assert "searched by their words only: 4" in found.notices[0]
    life.dream()
    found = life.notebook.recall("Who breeds horses?")
    assert (texts(found.notes), found.notices) == ([by_word["cheval"]], [])


def test_an_embedder_that_the_cut_was_not_fitted_for_needs_shared_words_and_says_so(notebook, monkeypatch):
    notebook.remember("Ana vive en Lima")
    monkeypatch.setattr("atlas.notebook.search.DEFAULT_EMBEDDER", "another")
    assert texts(notebook.recall("¿Dónde vive Ana?").notes) == ["Ana vive en Lima"]
    found = notebook.recall("Who lives in the capital of Peru?")
    assert (found.notes, "was not fitted" in found.notices[0]) == ([], True)


@pytest.mark.parametrize("text", ["the", "λόγος", "北京", "x" * 300, "a\x00b \ud800 {c} '; DROP TABLE notes; --"])
def test_an_odd_note_is_saved_tidied_and_found(life, text):
    saved = life.notebook.remember(text)
    life.dream()
    assert [note.id for note in life.notebook.recall(text).notes] == [saved.id]


def test_keyword_scores_are_those_of_bm25s():
    stored = [[f"w{number * step % 11}" for step in range(number % 7 + 1)] for number in range(40)]
    reference = bm25s.BM25(k1=1.2, b=0.4)
    reference.index(stored, show_progress=False)
    scores = KeywordIndex([" ".join(keys) for keys in stored]).match([["w0"], ["w3"], ["absent"]]).scores
    assert scores == pytest.approx(reference.get_scores(["w0", "w3"]), rel=1e-4)


def test_a_closeness_that_is_chance_within_a_language_counts_across_two():
    vectors = [np.float32([cosine, (1 - cosine**2) ** 0.5]).tobytes() for cosine in [0.705] + [0.5] * 199]
    ranking = Ranking([str(number) for number in range(200)], ["en:word"] * 200, vectors)
    found = {code: list(ranking.best(Query(code, [], [], np.float32([1, 0]), True), 8)) for code in ("en", "es")}
    assert found == {"en": [], "es": ["0"]}


def test_a_note_taken_for_a_duplicate_can_be_insisted_on_and_dream_leaves_both(life, model):
    pope = life.notebook.remember("Ana escribe sobre el papa")
    refused = life.notebook.remember("Ana escribe sobre el papá")
    assert (refused.id, refused.duplicate, refused.text) == (pope.id, True, "Ana escribe sobre el papa")
    father = life.notebook.remember("Ana escribe sobre el papá", insist=True)
    assert not father.duplicate
    for insist in (True, False):
        assert life.notebook.remember("Ana escribe sobre el papá", insist=insist).id == father.id
    model.reply = "same 2: yes"
    assert (life.dream(model).merged, len(life.notebook.notes())) == (0, 2)


def test_saying_a_note_again_tells_what_became_of_it(life):
    again = partial(life.notebook.remember, "Responde en español")
    assert [again().change, again().change] == [None, None]
    life.wait(days=200)
    life.dream()
    assert [again().change, again(instruction=True).change] == ["restored", "made_instruction"]
    assert again(instruction=True).change is None


def test_the_notebook_and_the_doctor_get_their_models_from_the_encoders_given(life):
    asked = []

    class Watched(Encoders):
        def embedder(self, name):
            asked.append(name)
            return super().embedder(name)

        def reranker(self):
            asked.append("reranker")
            return super().reranker()

    life.atlas.library.encoders = Watched()
    notebook = life.atlas.notebook()
    notebook.remember("Ana vive en Lima")
    notebook.recall("¿Dónde vive Ana?")
    life.atlas.doctor()
    assert asked == [DEFAULT_EMBEDDER] * 3 + ["reranker"]
