import re
from string import Formatter

import pytest

from atlas import AtlasError
from atlas.rendering.layout import without_flags
from corpora.languages import Messages
from tests.cases import make_pdf
from tests.conftest import ROOT

PACKAGES = ["atlas.messages", "ingest.messages"]


@pytest.mark.parametrize("package", PACKAGES)
def test_both_languages_have_every_sentence_with_the_same_values(package):
    def fields(language):
        templates = Messages(package).templates(language)
        return {key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in templates.items()}

    assert fields("en") == fields("es")


@pytest.mark.parametrize("package", PACKAGES)
def test_every_sentence_that_the_code_names_exists(package):
    sources = (
        path.read_text(encoding="utf-8")
        for path in (ROOT / package.partition(".")[0]).rglob("*")
        if path.suffix in {".py", ".html"}
    )
    named = {key for source in sources for key in re.findall(r'\b(?:say|t)\(\s*"(\w+\.\w+)"[,)]', source)}
    assert named
    assert named <= set(Messages(package).templates("en"))


def test_what_is_wrong_with_a_file_is_said_in_both_languages(atlas, write):
    with pytest.raises(AtlasError, match=r"roto\.pdf is corrupt") as refusal:
        atlas.ingest("libro", [write("roto.pdf", b"no")])
    assert "roto.pdf está dañado o no es un PDF" in refusal.value.localized.es

    atlas.ingest("libro", [write("poda.pdf", make_pdf([["Los manzanos se podan en febrero."], []]))])
    stored = atlas.library.published("libro").info
    assert "poda.pdf, page 2: no text" in stored.warnings[0]
    assert "poda.pdf, página 2: sin texto" in stored.localized_warnings[0].es


@pytest.mark.parametrize("package", PACKAGES)
@pytest.mark.parametrize("language", ["en", "es"])
def test_a_page_names_no_flag_except_as_part_of_a_whole_command(package, language):
    texts = map(without_flags, Messages(package).templates(language).values())
    assert [text for text in texts if "--" in re.sub(r"(?:atlas|winget)(?: [\w{}-]+)+", "", text)] == []
