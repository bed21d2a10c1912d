"""Each file of a home is damaged in turn, with seeded damage."""

import random
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from atlas import Atlas, AtlasError
from atlas.library.publishing import Publisher
from atlas.library.storage import LINK, ORIGINALS, staged, write_durably

PRUNING = "¿Cuándo se podan los manzanos?"
CACHE = "vector-cache-v1.sqlite"


def change_a_byte(path, seeded):
    """Not a zero, since most of a small database is unused."""
    content = bytearray(path.read_bytes())
    content[seeded.choice([place for place, byte in enumerate(content) if byte] or [0])] ^= seeded.randrange(1, 256)
    path.write_bytes(content)


def cut(path, seeded):
    path.write_bytes(path.read_bytes()[: seeded.randrange(path.stat().st_size)])


def overwrite(path, seeded):
    path.write_bytes(seeded.randbytes(path.stat().st_size or 200))


def empty(path, _):
    path.write_bytes(b"")


def delete(path, _):
    path.unlink()


def on_day(home, day):
    return Atlas(home, clock=lambda: datetime(2030, 1, day, tzinfo=UTC))


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Two corpora; one with an older edition that a turn cites, a link, originals and a derived cache."""
    folder = tmp_path_factory.mktemp("sound")
    atlas, book = on_day(folder / "home", 1), folder / "libro.txt"
    atlas.notebook().enable()
    atlas.notebook().remember("La poda del huerto es en febrero.")
    for month in ("febrero", "marzo"):
        book.write_text(f"Los manzanos se podan en {month}.", encoding="utf-8")
        atlas.ingest("libro", [book], language="es")
        atlas.ask(PRUNING, ["libro"], conversation="c")
    atlas.dossier("huerto").add(atlas.show("libro", "¶1"), "Para el capítulo dos.")
    atlas.ingest("otro", [book], language="es")
    on_day(atlas.home, 2).dream()
    corpus = atlas.library.root / "libro"
    write_durably(corpus / LINK, {"original": "otro"})
    with staged(atlas.library.published("libro").folder / ORIGINALS) as originals:
        (originals / "año 1.pdf").write_bytes(b"%PDF-1.7")
    (corpus / "derived").mkdir()
    (corpus / "derived" / "cache").write_bytes(b"x")
    return atlas.home


@pytest.fixture
def atlas(sound, tmp_path):
    return on_day(shutil.copytree(sound, tmp_path / "home"), 3)


def faults(atlas, **options):
    return [finding for finding in atlas.doctor(**options) if not finding.ok]


def outcomes(atlas):
    """What each kind of command gives, or None where it names the damage. Any other error fails the test."""
    notebook, transcript = atlas.notebook(), atlas.transcript
    commands = [
        atlas.corpora,
        lambda: atlas.show("libro", "¶1"),
        lambda: atlas.concordance("manzanos", ["libro"]),
        lambda: [transcript.turns("c"), transcript.matches("manzanos"), transcript.conversations("manzanos")],
        atlas.verify,
        lambda: atlas.dossier("huerto").entries(),
        lambda: [notebook.notes(None), notebook.episodes(), notebook.facts(), notebook.status()],
        lambda: [note.text for note in notebook.recall("poda").notes],
        atlas.dream,
        lambda: [statement.text for statement in atlas.ask(PRUNING, ["libro"]).statements],
    ]
    return list(map(outcome, commands))


def outcome(command):
    try:
        return command()
    except AtlasError as error:
        if not re.search("atlas doctor|is damaged|no longer stored|Upgrade Atlas", str(error)):
            raise
        return None


def damage_each_file(sound, folder, kinds_for):
    expected = outcomes(on_day(shutil.copytree(sound, folder / "expected"), 3))
    assert None not in expected
    files = sorted(path.relative_to(sound) for path in sound.rglob("*") if path.is_file() and path.stat().st_size)
    files = [file for file in files if not {"otro", "derived"} & set(file.parts)]
    for number, file in enumerate(files):
        for damage, seeded in kinds_for(file.name):
            atlas, case = on_day(shutil.copytree(sound, folder / f"{number}"), 3), (file, damage.__name__)
            damage(atlas.home / file, seeded)
            is_found = bool(faults(atlas))
            assert "otro" in atlas.backup(folder / f"{number}.zip").corpora, case
            results = outcomes(atlas)
            assert "otro" in [corpus.name for corpus in results[0]], case
            assert results[-1] in (None, expected[-1]), case
            if not is_found:
                # A byte that a database does not use; or a cache or a link, which may be absent or name any corpus.
                is_unused = damage is change_a_byte and "sqlite" in file.suffix and file.name != "text.sqlite"
                assert is_unused or (damage in (delete, change_a_byte) and file.name in (CACHE, LINK)), case
                assert results == expected, case
            shutil.rmtree(atlas.home)
            (folder / f"{number}.zip").unlink()
    return len(files)


def test_whichever_file_is_damaged_the_doctor_finds_it_and_each_command_works_or_names_it(sound, tmp_path):
    def kinds_for(name):
        seeded = random.Random(name)
        is_checksummed = name.endswith((".npy", ".bin", ".txt", ".pickle", ".index.json", ".pdf"))
        others = [] if is_checksummed else [seeded.choice([cut, overwrite, empty, delete])]
        return [(damage, seeded) for damage in [change_a_byte, *others]]

    assert damage_each_file(sound, tmp_path, kinds_for) > 25


@pytest.mark.parametrize("name", ["transcript.sqlite", "notebook.sqlite"])
def test_an_emptied_database_is_never_taken_for_a_new_one(atlas, name):
    empty(atlas.home / name, None)
    assert None in outcomes(atlas)
    assert [finding.detail for finding in faults(atlas)] == [f"{atlas.home / name} is damaged (it has been emptied)."]


def test_a_missing_transcript_is_reported_until_accepted_and_no_cited_text_is_pruned_meanwhile(atlas):
    kept = atlas.library.kept()["libro"]
    delete(atlas.home / "transcript.sqlite", None)
    assert atlas.transcript.conversations() == []
    atlas.remove("libro")
    assert set(kept) < set(atlas.library.kept()["libro"])
    assert [finding.subject for finding in faults(atlas)] == ["transcript"]
    assert faults(atlas, repair=True) == []


def test_one_changed_letter_of_a_note_is_found_and_after_a_repair_the_note_can_be_deleted(atlas):
    path = atlas.home / "notebook.sqlite"
    path.write_bytes(path.read_bytes().replace(b"febrero.fact", b"febrera.fact"))
    assert [finding.subject for finding in faults(atlas)] == ["notebook"]
    assert faults(atlas, repair=True) == []
    (note,) = atlas.notebook().notes()
    assert "febrera" in note.text
    atlas.notebook().forget(note.id)


def test_a_turn_that_cannot_be_read_is_named_and_the_other_can_be_read(atlas):
    first, second = atlas.transcript.turns("c")
    path = atlas.home / "transcript.sqlite"
    path.write_bytes(
        path.read_bytes().replace(f'{{"id":"{first.id}'.encode(), f'\xff"id":"{first.id}'.encode("latin-1"))
    )
    with pytest.raises(AtlasError, match=f"turn {first.id} of conversation c"):
        atlas.transcript.turns("c")
    assert atlas.transcript.turn(second.id) == second


@pytest.mark.parametrize("damage", [delete, overwrite])
def test_a_repair_brings_back_the_pointer_and_the_cache_and_a_damaged_lock_is_harmless(atlas, damage):
    corpus, edition = atlas.library.root / "libro", atlas.library.published_id("libro")
    damage(corpus / "published.json", random.Random(0))
    for path in [corpus / CACHE, *corpus.glob("*.lock")]:
        overwrite(path, random.Random(0))
    assert [finding.subject for finding in faults(atlas)] == ["corpus libro"]
    assert faults(atlas, repair=True) == []
    assert atlas.search("manzanos", ["libro"], rerank=False)[0].edition == edition


def test_vectors_that_chroma_fails_to_start_on_are_named_each_time_and_rebuilt_in_the_same_process(atlas):
    with closing(sqlite3.connect(next(atlas.home.glob("corpora/libro/*/*/*/chroma.sqlite3")))) as database, database:
        database.execute("UPDATE migrations SET sql = CAST(x'ff' AS TEXT)")
    for _ in range(2):
        with pytest.raises(AtlasError, match="An index of libro is damaged"):
            atlas.search("manzanos", ["libro"], rerank=False)
    assert faults(atlas, repair=True) == []


def test_a_link_and_originals_are_backed_up_and_what_is_derived_is_not(atlas, tmp_path):
    new = Atlas(tmp_path / "new")
    assert new.restore(atlas.backup(tmp_path).path).left_out == []
    assert new.library.original_of("libro") == "otro"
    original = new.library.published("libro").folder / ORIGINALS / "año 1.pdf"
    assert (original.read_bytes(), list(new.home.rglob("derived")), faults(new)) == (b"%PDF-1.7", [], [])
    cut(original, random.Random(0))
    backup = new.backup(tmp_path / "second.zip")
    assert (backup.corpora, backup.left_out) == (["libro", "otro"], [original.parent.relative_to(new.home).as_posix()])


def test_removal_keeps_only_cited_text_and_that_can_be_deleted_too(atlas):
    published, (older,) = atlas.library.published_id("libro"), atlas.library.kept()["libro"]
    for name in ("libro", "otro"):
        atlas.remove(name)
    assert atlas.library.kept() == {"libro": sorted([older, published])}
    left = {path.name for path in atlas.library.root.rglob("*") if path.suffix != ".lock"}
    assert left == {"libro", "editions", older, published, "text.sqlite", "edition.json", "checksums.json"}
    assert (atlas.verify().ok, faults(atlas)) == (True, [])

    Publisher(atlas.library, "libro", lambda: {older, published}).remove(cited_too=True)
    assert (list(atlas.library.root.iterdir()), atlas.library.kept(), faults(atlas)) == ([], {}, [])
    assert "marzo" in atlas.transcript.turns("c")[1].statements[0].text
