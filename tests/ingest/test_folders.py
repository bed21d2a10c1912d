import os
from pathlib import Path

import pytest

from ingest import IngestError, UnreadableFilesError
from tests.cases import zipped

needs_links = pytest.mark.skipif(os.name == "nt", reason="Windows lets only administrators make links.")


def names(corpus):
    return [document.name for document in corpus.documents]


@pytest.fixture
def shelf(write):
    return write("shelf/good.txt", "Texto.").parent


def test_every_bad_file_is_named_at_once_and_can_be_left_out(read, write, shelf):
    bad = {"a.pdf": b"no", "b.txt": b"\xf1", "c.zip": b"no", "d.zip": zipped({"e.docx": "no", "f.txt": "Más."})}
    for name, content in bad.items():
        write(f"shelf/{name}", content)
    with pytest.raises(UnreadableFilesError) as refusal:
        read(shelf, language="es")
    corpus = read(shelf, language="es", skip_unreadable=True)
    assert names(corpus) == ["d/f", "good"]
    assert str(refusal.value).count("\n") == len(corpus.warnings) == 4
    for name in ["a.pdf", "b.txt", "c.zip", "e.docx"]:
        assert name in refusal.value.localized.es
        assert any(name in warning.en for warning in corpus.warnings)


def test_going_on_is_not_offered_when_nothing_would_be_left(read, write):
    with pytest.raises(IngestError, match=r"(?s)a\.txt is empty.*b\.txt is empty") as refusal:
        read(write("a.txt", ""), write("b.txt", ""), skip_unreadable=True)
    assert not isinstance(refusal.value, UnreadableFilesError)


@needs_links
def test_a_linked_folder_is_read_and_a_loop_is_named(read, write, shelf):
    (shelf / "linked").symlink_to(write("elsewhere/far.txt", "Lejos.").parent)
    (shelf / "again").symlink_to(shelf)
    (shelf / "up").symlink_to(shelf.parent)
    corpus = read(shelf, language="es")
    assert names(corpus) == ["good", "linked/far"]
    assert [Path(warning.en.split()[0]).name for warning in corpus.warnings] == ["again", "up"]


@needs_links
def test_a_link_to_itself_and_a_pipe_are_bad_files(read, shelf):
    (shelf / "self.txt").symlink_to("self.txt")
    os.mkfifo(shelf / "pipe.txt")
    with pytest.raises(UnreadableFilesError, match=r"(?s)pipe\.txt is empty.*self\.txt cannot be read"):
        read(shelf)


def test_a_folder_that_cannot_be_listed_is_named(read, write, shelf, monkeypatch):
    def refusing(folder, listing=Path.iterdir):
        if folder.name == "locked":  # Permissions alone would not stop root.
            raise PermissionError(13, "Permission denied")
        return listing(folder)

    write("shelf/locked/a.txt", "Texto.")
    monkeypatch.setattr(Path, "iterdir", refusing)
    with pytest.raises(UnreadableFilesError, match=r"locked cannot be read \(Permission denied\)"):
        read(shelf)


def test_a_hidden_folder_is_named_once_in_a_zip_too(read, read_file, write, shelf):
    files = {".notas/a.txt": "Uno.", ".notas/b.txt": "Dos.", "good.txt": "Texto."}
    for name, content in files.items():
        write(f"shelf/{name}", content)
    for corpus in (read(shelf, language="es"), read_file("a.zip", zipped(files))):
        (warning,) = corpus.warnings
        assert ".notas was left out" in warning.en
