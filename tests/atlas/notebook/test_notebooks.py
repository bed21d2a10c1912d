import sqlite3
from contextlib import closing

import pytest

from atlas import AtlasError
from atlas.notebook import store
from atlas.notebook.migrations import TABLES


@pytest.fixture
def full(life):
    """The default notebook, with rows in every table."""
    life.notebook.remember("Ana vive en Zanzibar")
    for _ in range(5):
        life.converse("¿Qué hay en Zanzibar?")
    life.sleep()
    return life.notebook


def owners_of_rows(life):
    with closing(sqlite3.connect(life.atlas.home / "notebook.sqlite")) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {table: set(database.execute(f"SELECT owner, notebook FROM {table}")) for table in tables}


def test_a_renamed_notebook_takes_everything_with_it_and_cannot_take_a_name_in_use(life, full):
    renamed = full.rename("Tesis")
    assert owners_of_rows(life) == {table: {("local", "tesis")} for table in TABLES}
    assert [note.text for note in renamed.recall("¿Dónde vive Ana?").notes] == ["Ana vive en Zanzibar"]
    assert (life.sleep().episodes, full.enabled) == (0, False)
    with pytest.raises(AtlasError, match="no notebook named 'default'"):
        full.rename("otro")
    full.enable()
    with pytest.raises(AtlasError, match="already have a notebook named 'tesis'"):
        full.rename("tesis")


def test_a_deleted_notebook_leaves_no_trace_and_spares_another_owners(life, full):
    other = life.atlas.for_owner("ana").notebook()
    other.enable()
    other.remember("Luis vive en Lima")
    full.delete()
    assert set().union(*owners_of_rows(life).values()) == {("ana", "default")}
    assert b"zanzib" not in b"".join(path.read_bytes() for path in life.atlas.home.glob("notebook.*")).lower()
    full.enable()
    assert (full.recall("¿Dónde vive Ana?").notes, len(other.notes())) == ([], 1)


def test_a_note_on_its_way_into_a_deleted_notebook_is_refused(life, monkeypatch):
    monkeypatch.setattr(life.notebook, "_similar", lambda _: life.notebook.delete() or [])
    with pytest.raises(AtlasError, match="no notebook named"):
        life.notebook.remember("Ana vive en Lima")
    assert set().union(*owners_of_rows(life).values()) == set()


def test_a_notebook_is_not_deleted_under_a_dream(life, monkeypatch):
    monkeypatch.setattr(store, "_DREAM_SECONDS", 0)
    with store.dream_lock(life.atlas.home / "notebook.sqlite"), pytest.raises(AtlasError, match="dream is running"):
        life.notebook.delete()
    assert life.notebook.enabled
