import shutil

import pytest

from atlas import Atlas
from tests.cases import ENGLISH, TRANSLATION


@pytest.fixture(scope="package")
def linked_home(samples_home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    shutil.copytree(samples_home / "corpora", folder / "home" / "corpora")
    atlas = Atlas(folder / "home")
    (folder / "village.txt").write_text("\n\n".join(ENGLISH), encoding="utf-8")
    (folder / "aldea.txt").write_text("\n\n".join(TRANSLATION), encoding="utf-8")
    (folder / "aldea.toml").write_text("translation_of = 'village'\nfiles = ['aldea.txt']", encoding="utf-8")
    atlas.ingest("village", [folder / "village.txt"])
    atlas.ingest("aldea", [folder / "aldea.toml"])
    return atlas.home


@pytest.fixture
def home(linked_home, tmp_path):
    shutil.copytree(linked_home / "corpora", tmp_path / "home" / "corpora")
    return tmp_path / "home"
