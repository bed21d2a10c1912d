import pytest

from atlas import AtlasError


def texts(notes):
    return [note.text for note in notes]


def test_an_unused_note_is_archived_and_can_be_restored(life):
    notebook = life.notebook
    unused = notebook.remember("Ana vive en Lima")
    notebook.remember("La tesis se entrega en mayo")
    notebook.remember("Responde en español", instruction=True)
    life.wait(days=179)
    notebook.recall("¿Cuándo se entrega la tesis?")
    assert [life.dream().archived, life.sleep().archived] == [0, 1]
    assert [(note.id, note.retired) for note in notebook.notes("archived")] == [(unused.id, life.now)]
    assert notebook.recall("¿Dónde vive Ana?").notes == []
    assert unused.id not in notebook.index().model_dump_json()
    notebook.restore(unused.id)
    assert life.sleep().archived == 0
    assert texts(notebook.recall("¿Dónde vive Ana?").notes) == ["Ana vive en Lima"]
    with pytest.raises(AtlasError, match="only an archived note"):
        notebook.restore(unused.id)


def test_saying_an_archived_note_again_brings_it_back(life):
    saved = life.notebook.remember("Ana vive en Lima")
    life.wait(days=200)
    life.dream()
    assert life.notebook.remember("Ana vive en Lima.").id == saved.id
    assert [note.state for note in life.notebook.notes(None)] == ["active"]


def test_a_duplicate_is_merged_without_being_deleted_and_stays_apart_once_restored(life):
    notebook = life.notebook
    first = notebook.remember("Ana teaches Greek on Mondays")
    second = notebook.remember("On Mondays, Ana teaches Greek")
    assert life.dream().merged == 1
    assert [(note.id, note.successor) for note in notebook.notes("archived")] == [(second.id, first.id)]
    assert notebook.remember("On Mondays, Ana teaches Greek").id == first.id
    notebook.restore(second.id)
    assert (life.sleep().merged, len(notebook.notes())) == (0, 2)


def test_a_model_may_merge_a_paraphrase_but_never_another_number_or_a_negation(life, model):
    apart = ["Entrega el 3 de mayo", "Entrega el 4 de mayo", "A Ana le gusta el té", "A Ana no le gusta el té"]
    for text in ["Ana vive en Lima", "Ana reside en Lima", *apart]:
        life.notebook.remember(text)
    model.reply = "\n".join(f"same {number}: yes" for number in range(1, 7))
    life.dream(model)
    assert texts(life.notebook.notes("archived")) == ["Ana reside en Lima"]


def test_summary_and_keywords_are_searched_and_an_edit_makes_them_stale_until_the_next_pass(life, model):
    notebook = life.notebook
    long = "Elena Ruiz prefers to receive every draft on paper, printed on one side, a week before we meet"
    saved = notebook.remember(long)
    assert notebook.index().notes[0].line == long.replace(" before we meet", "…")
    assert notebook.recall("zarzuela").notes == []
    model.reply = "summary 1: Elena wants paper drafts\nkeywords 1: supervisor, zarzuela"
    life.dream(model)
    life.sleep(model)
    assert (texts(notebook.recall("zarzuela").notes), len(model.requests)) == ([long], 1)
    assert notebook.index().notes[0].line == "Elena wants paper drafts"

    notebook.replace(saved.id, "Elena Ruiz now reads drafts on screen")
    assert [(note.summary, note.stale) for note in notebook.notes()] == [("Elena wants paper drafts", True)]
    assert notebook.index().notes[0].line == "Elena Ruiz now reads drafts on screen"
    assert notebook.recall("zarzuela").notes == []
    model.status = 500
    assert life.dream(model).summaries_waiting == 1
    life.dream()
    (note,) = notebook.notes()
    assert (note.summary, note.stale, "drafts" in note.keywords) == (note.text, False, True)


def test_a_note_forgotten_while_the_model_reads_it_stays_forgotten_and_takes_no_other_with_it(life, model):
    first = life.notebook.remember("Ana vive en Lima")
    life.notebook.remember("Ana reside en Lima")
    model.reply = lambda _: life.notebook.forget(first.id) or "summary 1: Lima\nsummary 2: Lima\nsame 2: yes"
    life.dream(model)
    assert [(note.text, note.state) for note in life.notebook.notes(None)] == [("Ana reside en Lima", "active")]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ana debe diez euros a Luis", "Luis debe diez euros a Ana"),
        ("Leo a Kant y después a Hegel", "Leo a Hegel y después a Kant"),
        ("The more I read, the less I write", "The less I write, the more I read"),
        ("The course runs from 3 May to 5 May", "The course runs from 5 May to 3 May"),
    ],
)
def test_the_same_words_in_another_order_are_never_merged_whatever_a_model_says(life, model, first, second):
    for text in (first, second):
        life.notebook.remember(text)
    model.reply = "same 2: yes"
    assert (life.dream(model).merged, len(life.notebook.notes())) == (0, 2)
