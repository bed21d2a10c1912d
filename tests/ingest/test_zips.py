import base64
import unicodedata
import zipfile

import pytest

from ingest import IngestError
from tests.cases import make_docx, make_epub, make_pdf, paragraphs, word_paragraph, zipped

# zip -P clave, which zipfile can read but not write.
LOCKED = base64.b64decode(
    "UEsDBAoACQAAAIGDmV1PO8QLFAAAAAgAAAAFAAAAYS50eHRg3uXnT2WDWU4+8/rcpjwYhjKbd1BLBwhPO8QLFAAAAAgAAABQSwEC"
    "HgMKAAkAAACBg5ldTzvECxQAAAAIAAAABQAAAAAAAAAAAAAApIEAAAAAYS50eHRQSwUGAAAAAAEAAQAzAAAARwAAAAAA"
)


def names(corpus):
    return [document.name for document in corpus.documents]


def test_a_zipped_folder_reads_like_the_folder(read, read_file, write):
    files = {
        "cap10.md": "Diez.",
        "cap2.PDF": make_pdf([["Dos."]]),
        "λόγος/a.epub": make_epub({"a.html": "Libro."}),
        "más.zip": zipped({"b.docx": make_docx(word_paragraph("Carta."))}),
        "portada.png": "x",
    }
    for name, content in files.items():
        folder = write(f"libro/{name}", content).parent
    archive = zipped({"__MACOSX/libro/._cap10.md": "x"} | {f"libro/{name}": content for name, content in files.items()})
    corpus = read_file("libro.ZIP", archive)
    assert names(corpus) == ["cap2", "cap10", "más/b", "λόγος/a"]
    assert corpus.documents == read(folder, language="es").documents
    assert [warning.en.split("/")[-1][:24] for warning in corpus.warnings] == ["portada.png was left out"]


def test_a_manifest_inside_a_zip_describes_it(read_file):
    manifest = "title = 'Mi copia'\nencoding = 'cp1252'\nfiles = ['b.txt']\nreference_pattern = '\\d+'"
    corpus = read_file("a.zip", zipped({"x/corpus.toml": manifest, "x/a.txt": "1 No.", "x/b.txt": b"7 A\xf1o."}))
    assert (corpus.title, paragraphs(corpus)) == ("Mi copia", {"7": "Año."})


def test_a_manifest_inside_a_zip_reaches_nothing_outside(read_file, write):
    outside = write("private.txt", "Secreto.")
    with pytest.raises(IngestError, match="not in the archive"):
        read_file("a.zip", zipped({"corpus.toml": f"files = ['{outside}']", "a.txt": "x"}))
    download = "[archive]\nurl = 'file:///none'\nreader = 'ucdm'\nmembers = ''\nsha256 = ''"
    with pytest.raises(IngestError, match="names an archive to download"):
        read_file("a.zip", zipped({"corpus.toml": download, "a.txt": "x"}))


def test_no_member_is_named_outside_its_archive(read_file):
    members = dict.fromkeys(["../../a.txt", "/etc/b.txt", "C:\\x\\..\\c.txt", "a.txt"], "Texto.")
    corpus = read_file("z.zip", zipped(members))
    assert names(corpus) == ["z/a.txt (file 1)", "z/a.txt (file 2)", "etc/b", "x/c"]


def test_a_decomposed_utf8_name_that_is_not_flagged_as_such_is_read(read_file):
    name = unicodedata.normalize("NFD", "oración").encode()
    archive = zipped({"x" * len(name) + ".txt": "Texto."}).replace(b"x" * len(name), name)
    assert names(read_file("a.zip", archive)) == ["oración"]


def test_a_locked_zip_takes_the_password(read_file):
    assert read_file("a.zip", LOCKED, password="clave").documents[0].text == "Secreto."
    with pytest.raises(IngestError, match=r"needs a password.*--password"):
        read_file("a.zip", LOCKED)
    with pytest.raises(IngestError, match="does not open with the password"):
        read_file("a.zip", LOCKED, password="otra")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK and nothing more", "corrupt"),
        (zipped({"a.png": "x"}), "no readable file"),
        (zipped({"b.txt": ""}), "b.txt is empty"),
        (zipped({"b.txt": "x"}, zipfile.ZIP_BZIP2), "bzip2.*Unpack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_named_with_its_cause(read_file, content, cause):
    with pytest.raises(IngestError, match=f"a.zip.*{cause}"):
        read_file("a.zip", content)
