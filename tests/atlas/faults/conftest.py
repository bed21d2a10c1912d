import pytest

from atlas import Atlas


@pytest.fixture
def book(write):
    """The file of a one-sentence book, which names the month given."""
    return lambda month: write(f"{month}/libro.txt", f"Los manzanos se podan en {month}.")


@pytest.fixture
def home(tmp_path, book):
    Atlas(tmp_path / "home").ingest("libro", [book("febrero")], language="es")
    return tmp_path / "home"
