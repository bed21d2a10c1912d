import pytest

from atlas import Atlas

SOURCE = (
    "El alma no muere con el cuerpo.\n\nGod’s self\u2011giving is “plain” — and it can’t be impossible to see.\n\n"
    + "".join(f"El riego número {number} se hace al amanecer.\n\n" for number in range(40))
)


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordings")
    (folder / "a.txt").write_text(SOURCE, encoding="utf-8")
    atlas = Atlas(folder / "home")
    atlas.ingest("libro", [folder / "a.txt"], language="es")
    return lambda wording: atlas.ask(wording, ["libro"], "check")


@pytest.mark.parametrize(
    ("wording", "shown"),
    [
        ("el ALMA  no muere con el cuerpo", "El alma no muere con el cuerpo"),
        ("«El alma no muere».", "El alma no muere"),
        ("“El alma no muere.” — El libro del alma, 56:10.21", "El alma no muere"),
        ("“El alma no muere” [56:10.21]", "El alma no muere"),
        ("“El alma no muere” 56:10.21", "El alma no muere"),
        ("«El alma no muere», dice el autor en su famoso tratado.", "El alma no muere"),
        ("El alma no muere (Tratado, introducción)", "El alma no muere"),
        ("¿Dice el libro 'el alma no muere'?", "El alma no muere"),
        ("Se lee «El alma no muere» (cap. 3)", "El alma no muere"),
        ('God\'s self-giving is "plain"--and it', "God’s self\u2011giving is “plain” — and it"),
        ('¿Dice el libro que "no muere con el cuerpo"?', "no muere con el cuerpo"),
    ],
)
def test_typography_spacing_and_case_aside_a_wording_is_exact_and_the_source_is_shown(check, wording, shown):
    turn = check(wording)
    assert (turn.wording, turn.status, turn.statements[0].text) == ("exact", "answered", shown)


@pytest.mark.parametrize(
    ("wording", "omitted", "added"),
    [
        ("El alma … muere con el cuerpo", ["no"], ["…"]),
        ("El alma [...] con el cuerpo", ["no muere"], ["[...]"]),
        ("El alma muere con el cuerpo", ["no"], []),
        ("El alma nunca muere con el cuerpo", ["no"], ["nunca"]),
        ("El alma no muere con el mundo", ["cuerpo"], ["mundo"]),
        ("El alma no muere con el cuerpo (casi)", [], ["(casi)"]),
        ("«El alma no muere» con el mundo", ["cuerpo"], ["»", "mundo"]),
        ("El alma, no muere con el cuerpo", [], [","]),
    ],
)
def test_an_altered_wording_shows_what_was_changed(check, wording, omitted, added):
    turn = check(wording)
    diff = turn.wordings[0].matches[0].diff
    assert turn.wording == "altered"
    assert [change.text for change in diff if change.kind == "omitted"] == omitted
    assert [change.text for change in diff if change.kind == "added"] == added


@pytest.mark.parametrize("wording", ["possible to see", "and it can", 'Dijo "El alma" es un mito, ¿no?'])
def test_part_of_a_word_is_not_an_exact_wording(check, wording):
    assert check(wording).wording != "exact"


def test_a_wording_that_is_not_there_is_absent_with_no_verdict_on_meaning(check):
    turn = check("La vida del espíritu continúa después de la tumba")
    assert (turn.wording, turn.statements) == ("absent", [])


def test_the_whole_text_is_searched_not_only_the_fragments(check):
    turn = check("se hace al amanecer")
    assert turn.wordings[0].occurrences == 40 > len(turn.fragments)


def test_a_wording_that_is_only_a_heading_is_pointed_out(atlas):
    turn = atlas.ask("The fellowship and the mind", ["sample-en"], "check")
    assert any("heading of sample-en, above harbour-letters ¶1" in notice for notice in turn.notices)
