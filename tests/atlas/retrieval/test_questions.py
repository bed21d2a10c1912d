import pytest

from atlas import Atlas
from tests.cases import BOTH

COURSE = """
# Lesson 1

The tide comes in twice a day. Mariners call the highest water a springtide.

There are three signals of distress:

1. A red flare.

2. A flag flown upside down.

3. A bell rung without pause.

[Presented by the harbour master.]

# Lesson 2

The tide goes out over the sands, and the cockle gatherers follow it.

48.
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "course.md").write_text(COURSE, encoding="utf-8")
    atlas = Atlas(folder / "home")
    (folder / "corpus.toml").write_text("[places]\nlesson = 'Lesson {n}'", encoding="utf-8")
    atlas.ingest("course", [folder / "corpus.toml", folder / "course.md"], language="en")
    return atlas


def refs(turn):
    return [fragment.ref for fragment in turn.fragments]


@pytest.mark.parametrize(
    "framed",
    ["Hola, mi hija me preguntó anoche y no supe qué decirle: ¿qué es el alma?", "Según el libro, ¿qué es el alma?"],
)
def test_a_frame_changes_nothing(atlas, framed):
    assert refs(atlas.ask(framed, BOTH)) == refs(atlas.ask("¿Qué es el alma?", BOTH)) != []


@pytest.mark.parametrize(
    ("framed", "searched"),
    [
        ("Mi hijo me preguntó cuántas horas se trabaja. ¿Qué dice el libro?", "cuántas horas se trabaja"),
        ("¿Cómo entiende el libro lo de perdonar una deuda?", "perdonar una deuda"),
        ("¿Qué sabemos de las mareas?", "las mareas"),
        ("What is known about the tides?", "the tides"),
        ("They say that debts outlive us. Does the book comment on that saying?", "debts outlive us"),
    ],
)
def test_asking_for_the_books_view_leaves_only_the_subject(atlas, framed, searched):
    (query,) = atlas.search_and_judge(framed, ["sample-en"], 1, rerank=False).queries
    assert searched in query.texts[0]
    assert not {"hijo", "libro", "book", "sabemos", "known"} & set(query.texts[0].split())


def test_a_typo_is_mended_and_shown(course):
    turn = course.ask("what is a springtyde", ["course"])
    assert turn.receipt.queries[0].mended == {"springtyde": "springtide"}
    assert "springtide" in turn.statements[0].text


@pytest.mark.parametrize(("typed", "mended"), [("Tidu", {}), ("Springtyde", {"Springtyde": "springtide"})])
def test_a_short_name_that_the_book_lacks_is_not_made_into_one_of_its_words(course, typed, mended):
    assert course.search_and_judge(f"Who wrote about {typed}?", ["course"]).queries[0].mended == mended


def test_french_is_not_read_as_spanish(atlas):
    assert atlas.search_and_judge("Qu'est-ce que le pardon ?", BOTH, 1, rerank=False).queries[0].language == "fr"


@pytest.mark.parametrize("question", ["lección 2", "Resume la lección 2", "What does lesson 2 say about the tide?"])
def test_a_place_is_opened_or_searched_within(course, question):
    turn = course.ask(question, ["course"])
    assert turn.fragments[0].text.startswith("The tide goes out")
    assert {fragment.section or fragment.title for fragment in turn.fragments} == {"Lesson 2"}


def test_a_place_that_the_book_lacks_is_named(course):
    turn = course.ask("lesson 9", ["course"])
    assert turn.status == "no_evidence"
    assert any("no place called “lesson 9”" in notice for notice in turn.notices)


def test_a_list_comes_with_its_lead_in_and_apparatus_is_never_the_answer(course):
    turn = course.ask("What are the three signals of distress?", ["course"])
    assert turn.statements[0].text.startswith("There are three signals")
    assert "A bell rung without pause." in turn.statements[0].text
    for question in ["Who is the harbour master?", "48"]:
        found = [fragment.text for fragment in course.search(question, ["course"], k=50)]
        assert found
        assert not {"[Presented by the harbour master.]", "48"} & set(found[:3])


def test_a_question_about_the_whole_book_gets_its_contents_and_opening(atlas):
    turn = atlas.ask("¿De qué trata este libro?", ["sample-en"])
    assert refs(turn)[0] == "harbour-letters ¶1"
    assert "Work; Fear; Promises" in turn.notices[0]


@pytest.mark.parametrize(
    ("question", "follows"),
    [
        ("¿Por qué es necesario?", True),
        ("What are the steps?", True),
        ("¿Tenemos alma?", False),
        ("¿Qué hora es?", False),
    ],
)
def test_evidence_decides_what_follows_up(atlas, question, follows):
    assert atlas.search_and_judge(question, BOTH, 1, "¿Qué es el perdón?", rerank=False).queries[0].follows == follows


@pytest.mark.parametrize("follows", [True, False])
def test_the_user_may_overrule_the_guess_and_a_replay_keeps_to_it(atlas, follows):
    turn = atlas.ask("¿Qué es el silencio?", ["sample-es"], previous="¿Qué es la oración?", follows=follows)
    assert turn.receipt.searched_with_previous == follows
    assert atlas.replay(turn.id).same


def test_silence_offers_the_nearest_passages_and_sends_them_nowhere(with_model, model):
    turn = with_model.ask("¿Qué es un número primo?", BOTH, "explain")
    assert (turn.confidence, turn.fragments, len(turn.nearest), model.requests) == (None, [], 3, [])


def test_more_passages_go_on_down_the_same_ranking(atlas):
    turn = atlas.ask("What is prayer?", ["sample-en"])
    further = [*atlas.more(turn, 2), *atlas.more(turn.id, 2, skip=2)]
    ranking = atlas.search("What is prayer?", ["sample-en"], k=len(turn.fragments) + 4)
    assert turn.confidence == "firm"
    assert [fragment.ref for fragment in [*turn.fragments, *further]] == [fragment.ref for fragment in ranking]
