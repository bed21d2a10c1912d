import json
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from atlas import Atlas, AtlasError
from tests.atlas.test_group import SIGN_IN

PRUNING = "¿Cuándo se podan los manzanos?"


def test_a_home_in_use_is_restored_whole(atlas, write, tmp_path, cli):
    atlas.ingest("libro", [write("libro.txt", "Los manzanos se podan en febrero.")], language="es")
    old = atlas.for_owner("ana").ask(PRUNING, ["libro"])
    atlas.ingest("libro", [write("libro.txt", "Los manzanos se podan en marzo.")], language="es")
    (atlas.home / "modes").mkdir()
    (atlas.home / "modes" / "mine.toml").write_text("# mine")
    atlas.notebook().enable()
    atlas.notebook().remember("La poda es en febrero.")
    asked, done = [atlas.ask(PRUNING, ["libro"], conversation="c")], threading.Event()

    def keep_asking():
        while not done.is_set():
            asked.append(atlas.ask(PRUNING, ["libro"], conversation="c"))

    asker = threading.Thread(target=keep_asking)
    asker.start()
    result = cli("backup", tmp_path, "--json")
    done.set()
    asker.join()

    assert cli("restore", json.loads(result.stdout)["path"], ATLAS_HOME=str(tmp_path / "new")).returncode == 0
    restored = Atlas(tmp_path / "new")
    turns = restored.transcript.turns("c")
    assert turns == asked[: len(turns)] != []
    assert list(restored.for_owner("ana").transcript.all_turns()) == [old]
    assert restored.for_owner("ana").verify().ok
    assert restored.corpora() == atlas.corpora()
    assert [note.text for note in restored.notebook().recall("poda").notes] == ["La poda es en febrero."]
    assert restored.replay(turns[0].id).same
    assert (restored.home / "modes" / "mine.toml").read_text() == "# mine"


def test_a_home_that_was_only_looked_at_can_be_restored_into_but_not_one_with_a_turn(atlas, tmp_path):
    turn = atlas.ask("What is prayer?", ["sample-en"])
    path, new = atlas.backup(tmp_path).path, Atlas(tmp_path / "new")
    assert (new.transcript.conversations(), new.notebook().enabled) == ([], False)
    new.restore(path)
    assert new.transcript.turn(turn.id) == turn
    (tmp_path / "other").mkdir()
    (new.home / "transcript.sqlite").rename(tmp_path / "other" / "transcript.sqlite")
    with pytest.raises(AtlasError, match="already holds work"):
        Atlas(tmp_path / "other").restore(path)


def rewritten(path, changes):
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(path.with_name("changed.zip"), "w") as target:
        for name, content in ({name: source.read(name) for name in source.namelist()} | changes).items():
            target.writestr(name, content)
    return path.with_name("changed.zip")


def test_a_newer_or_damaged_backup_is_refused_and_the_home_stays_empty(atlas, tmp_path):
    path = atlas.backup(tmp_path / "backup.zip").path
    with closing(sqlite3.connect(tmp_path / "newer.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    for changes, cause in [
        ({"backup.json": '{"format": 99}'}, "format 99"),
        ({"transcript.sqlite": (tmp_path / "newer.sqlite").read_bytes()}, "format 99"),
        ({"corpora/sample-es/published.json": '{"format": 99}'}, "format 99"),
        ({"corpora/../../outside.txt": "x"}, "not an Atlas backup"),
    ]:
        with pytest.raises(AtlasError, match=cause):
            Atlas(tmp_path / "new").restore(rewritten(path, changes))
    with pytest.raises(AtlasError, match="never overwrites"):
        atlas.backup(path)
    path.write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(AtlasError, match="is damaged"):
        Atlas(tmp_path / "new").restore(path)
    assert list((tmp_path / "new").iterdir()) == []


def test_the_key_is_in_no_receipt_log_export_or_backup(home, model, cli, tmp_path):
    key = {"ANTHROPIC_API_KEY": "sk-test-kumquat"}
    (home / "sign-in.toml").write_text(SIGN_IN)  # Its secret is the same word.
    model.status = 500  # Its error message repeats the key.
    commands = [
        ["ask", "What is prayer?", "-c", "sample-en", "--mode=explain", "--conversation=c"],
        *(["transcript", "export", "c", "--format", form] for form in ("json", "html", "markdown")),
        ["doctor"],
        ["backup", tmp_path / "backup.zip"],
    ]
    results = [cli(*command, **key) for command in commands]
    assert [result.returncode for result in results] == [0] * len(commands)
    assert "[key]" in results[1].stdout
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        stored = b"".join(map(backup.read, backup.namelist()))
    assert b"kumquat" not in stored + "".join(r.stdout + r.stderr for r in results).encode()


def test_a_damaged_transcript_is_kept_but_never_passed_off_as_sound(tmp_path, write, cli):
    atlas = Atlas(tmp_path / "own")
    atlas.ingest("libro", [write("libro.txt", "Los manzanos se podan en febrero.")], language="es")
    sound, changed = (atlas.ask(question, ["libro"]) for question in (PRUNING, "¿Y los perales, Zenobia?"))
    path = atlas.home / "transcript.sqlite"
    path.write_bytes(path.read_bytes().replace(b'Zenobia?"],"status"', b'Zenobio?"],"status"'))

    backup = cli("backup", tmp_path / "backup.zip", ATLAS_HOME=str(atlas.home))
    assert (backup.returncode, f"turn {changed.id}" in backup.stderr) == (1, True)
    new = Atlas(tmp_path / "new")
    assert new.restore(tmp_path / "backup.zip").damaged == ["transcript.sqlite"]
    assert new.transcript.turn(sound.id) == sound
    new.transcript.delete(changed.conversation)
    assert all(finding.ok for finding in new.doctor())


@pytest.mark.parametrize("finish", [Atlas.restore, lambda atlas, _: atlas.doctor(repair=True)], ids=["again", "repair"])
def test_a_restore_cut_short_between_its_parts_is_found_and_finished(tmp_path, monkeypatch, finish):
    path, atlas, replace = Path(__file__).parents[2] / "homes" / "format-1.backup.zip", Atlas(tmp_path), Path.replace

    def die_at_the_transcript(source, target):
        if source.name == "transcript.sqlite":
            raise KeyboardInterrupt
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", die_at_the_transcript)
        with pytest.raises(KeyboardInterrupt):
            atlas.restore(path)
    assert atlas.transcript.turns("c") == []
    assert "restore" in [finding.subject for finding in atlas.doctor() if not finding.ok]
    finish(atlas, path)
    assert len(atlas.transcript.turns("c")) == 4
    assert all(finding.ok for finding in atlas.doctor())


def test_a_restore_killed_while_it_unpacked_is_found(tmp_path):
    (tmp_path / ".restoring-abc").mkdir()
    assert [finding.subject for finding in Atlas(tmp_path).doctor(repair=True) if not finding.ok] == ["restore"]


def test_a_stray_copy_and_a_damaged_pointer_spoil_no_backup(atlas, tmp_path):
    shutil.copytree(atlas.home / "corpora/sample-en", atlas.home / "corpora/sample-en copy")
    (atlas.home / "corpora/sample-es/published.json").write_text("{")
    restored = Atlas(tmp_path / "restored")
    left_out = restored.restore(atlas.backup(tmp_path).path).left_out
    assert left_out == ["corpora/sample-en copy", "corpora/sample-es/published.json"]
    assert [corpus.name for corpus in restored.corpora()] == ["sample-en", "sample-es"]
