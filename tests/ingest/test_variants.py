"""Files as other systems save and name them."""

import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from tests.cases import make_docx, make_epub, paragraphs, word_paragraph, zipped

CLEAN = "La oración nace\nen el silencio."
FORMATS = {
    "HTML": lambda text: f"\ufeff<!DOCTYPE html>\r\n<p>{text}</p>",
    "EPUB": lambda text: make_epub({"a.xhtml": f"<p>{text}</p>"}),
    "DOCX": lambda text: make_docx(word_paragraph(text), prolog="\ufeff"),
    "ZIP": lambda text: zipped({"oración.TXT": f"\ufeff{text}"}),
}
PRINT_CORPUS = """
import json, sys
from pathlib import Path
from ingest.corpus import read_corpus

corpus = read_corpus("a", [Path(sys.argv[1])], downloads=Path(), progress=lambda *_: None)
texts = {document.name: document.text for document in corpus.documents}
print(json.dumps([corpus.title, texts, [one.en for one in corpus.warnings]]))
"""


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize(
    "saved", [CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), CLEAN.replace(" ", "\xa0"), decomposed(CLEAN)]
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read_file, extension, saved):
    corpus = read_file(decomposed(f"λόγος/oración.{extension}"), FORMATS[extension](saved))
    assert paragraphs(corpus) == {"oración ¶1": "La oración nace en el silencio."}


def test_an_ascii_locale_changes_no_name_or_text(write):
    write("λόγος/" + decomposed("año/oración.html"), "<p>Así.</p>")
    write("λόγος/" + decomposed("año/ñ.png"), "x")
    write("λόγος/书.zip", zipped({"章.txt": "Él."}))
    folder = write("λόγος/corpus.toml", "title = 'Ñ'\nlanguage = 'es'\nfiles = ['año', '书.zip']").parent
    result = subprocess.run(
        [sys.executable, "-c", PRINT_CORPUS, folder],
        env={**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        capture_output=True,
        cwd=Path(__file__).parents[2],
        timeout=60,
    )
    assert result.returncode == 0, result.stderr
    title, texts, (warning,) = json.loads(result.stdout)
    assert (title, texts) == ("Ñ", {"oración": "Así.", "章": "Él."})
    assert "λόγος/año/ñ.png was left out" in warning
