import pytest

from atlas import AtlasError

QUESTION = "¿Qué es el perdón?"


def queue(notebook):
    return [(pattern.kind, pattern.question, pattern.episodes) for pattern in notebook.patterns()]


def busy_day(life, question=QUESTION, **options):
    for _ in range(5):
        life.converse(question, **options)


def test_a_week_shows_its_recurring_questions_gaps_and_complaints(life):
    life.converse(QUESTION, "¿Qué es el pecado?")
    life.converse("What is forgiveness?", "Eso no es lo que pregunté")
    life.converse("¿Qué significa perdonar?")
    life.converse("¿Qué dice sobre la reencarnación?", "¿Qué dice sobre la resurrección?", status="no_evidence")
    assert life.sleep().patterns == 0
    life.converse("¿Qué dice sobre la reencarnación?", status="no_evidence")
    life.sleep()
    assert queue(life.notebook) == [
        ("recurring", QUESTION, 3),
        ("gap", "¿Qué dice sobre la reencarnación?", 2),
        ("complaint", "Eso no es lo que pregunté", 1),
        ("gap", "¿Qué dice sobre la resurrección?", 1),
    ]


def test_five_episodes_must_fall_in_seven_days_and_on_one_corpus(life):
    for _ in range(5):
        life.converse(QUESTION)
        life.converse(QUESTION, corpus=f"other-{life.now.day}")
        life.wait(days=2)
    assert life.dream().patterns == 0


def test_a_corpus_is_reviewed_once_a_week_and_missed_weeks_are_caught_up(life):
    busy_day(life)
    assert life.sleep().patterns == 1
    busy_day(life, "¿Qué es la oración?")
    assert [life.sleep().patterns for _ in range(7)] == [0, 0, 0, 0, 0, 0, 1]
    for question in ["¿Dónde está el valle?", "¿Quién escribió las cartas?"]:
        busy_day(life, question)
        life.wait(days=30)
    assert [life.dream().patterns, life.dream().patterns] == [2, 0]


def test_a_run_reviews_twenty_corpora_and_proposes_five_patterns_for_each_at_most(life):
    life.converse(
        *["volcanes", "ajedrez", "impuestos", "fútbol", "cerveza", "Marte"], corpus="c0", status="no_evidence"
    )
    for number in range(21):
        busy_day(life, "fe", corpus=f"c{number}")
    first, second = life.sleep(), life.dream()
    assert (first.patterns, first.corpora_waiting, second.patterns, second.corpora_waiting) == (5 + 19, 1, 1, 0)


def test_only_an_approved_pattern_is_used_and_neither_kind_is_proposed_again(life):
    def week():
        busy_day(life)
        busy_day(life, "¿Qué dice sobre los volcanes?", status="no_evidence")
        life.wait(days=8)
        return life.dream()

    notebook = life.notebook
    week()
    recurring, gap = notebook.patterns()
    assert notebook.recall("volcanes").notes == []
    saved = notebook.approve(gap.id)
    notebook.reject(recurring.id)
    assert [(note.id, note.origin, note.text) for note in notebook.recall("volcanes").notes] == [
        (saved.id, "pattern", "El corpus libro no pudo responder: ¿Qué dice sobre los volcanes?")
    ]
    with pytest.raises(AtlasError, match="atlas notebook patterns"):
        notebook.approve(recurring.id)
    assert (week().patterns, notebook.patterns()) == (0, [])
    assert [pattern.state for pattern in notebook.patterns(decided_too=True)] == ["rejected", "approved"]


def test_forgetting_a_note_forgets_the_pattern_that_it_was_made_of_and_a_rejected_one_can_be_forgotten(life):
    busy_day(life)
    busy_day(life, "¿Qué dice sobre los volcanes?", status="no_evidence")
    life.sleep()
    notebook = life.notebook
    recurring, gap = notebook.patterns()
    notebook.reject(recurring.id)
    notebook.forget(notebook.replace(notebook.approve(gap.id).id, "Faltan los volcanes").id)
    assert [pattern.id for pattern in notebook.patterns(decided_too=True)] == [recurring.id]
    notebook.forget(recurring.id)
    assert notebook.patterns(decided_too=True) == []
