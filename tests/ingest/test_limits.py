import json
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from pypdf import PdfWriter

from ingest import IngestError, limits
from tests.cases import make_docx, make_epub, word_paragraph, zipped

READ_UNDER_A_CAP = """
import json, resource, sys
from pathlib import Path
from ingest import IngestError
from ingest.corpus import read_corpus

resource.setrlimit(resource.RLIMIT_AS, (400_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in map(Path, sys.argv[1:]):
    try:
        read_corpus("a", [path], downloads=path.parent, progress=lambda *_: None, language="es")
        print(json.dumps("read"))
    except IngestError as error:
        print(json.dumps(str(error)))
"""
LAUGHS = '<!DOCTYPE a [<!ENTITY e0 "ja">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)) + "]>"


def bomb(name, megabytes, declared=None):
    """A zip whose one member inflates to `megabytes`, made without holding them."""
    deflater = zlib.compressobj(wbits=-15)
    stream = (deflater.compress(b"a" * 1_000_000) + deflater.flush(zlib.Z_FULL_FLUSH)) * megabytes + deflater.flush()
    archive = bytearray(zipped({name: stream}, method=0))
    entry = archive.rindex(b"PK\x01\x02")
    struct.pack_into("<H", archive, entry + 10, 8)
    struct.pack_into("<I", archive, entry + 24, declared or megabytes * 1_000_000)
    return bytes(archive)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"a.txt": "Texto."})


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on address space.")
def test_each_limit_gives_a_quick_refusal_in_little_memory(write):
    long = "palabra " * (limits.PARAGRAPH_CHARACTERS.most // 7)
    cases = {
        "huge.pdf": (b"", "500 MB for a file"),
        "huge.txt": (b"", "100 MB for a file of text"),
        "pages.pdf": (b"", "10,000 pages"),
        "bomb.zip": (bomb("a.txt", 2000), "1,000 MB for an archive"),
        "bomb.epub": (bomb("META-INF/container.xml", 2000), "1,000 MB for an archive"),
        "bomb.docx": (bomb("word/document.xml", 450), "100 MB"),
        "member.zip": (bomb("a.txt", 450), "100 MB for a file of text"),
        "liar.zip": (bomb("a.txt", 2000, declared=10), "corrupt"),
        "liar.docx": (bomb("word/document.xml", 2000, declared=10), "corrupt"),
        "twice.zip": (zipped({"a.zip": bomb("a.txt", 600), "b.zip": bomb("a.txt", 600)}), "1,000 MB for an archive"),
        "many.zip": (zipped({f"{n}.txt": "" for n in range(20_001)}, method=0), "20,000 files"),
        "deep.zip": (nested(4), "3 archives"),
        "tags.docx": (make_docx("<w:p/>" * 3_000_000), "3,000,000 HTML or XML tags"),
        "long.txt": (long, "1,000,000 characters in a paragraph"),
        "long.md": (long * 10, "1,000,000 characters in a paragraph"),
        "long.html": (long, "1,000,000 characters in a paragraph"),
        "laughs.docx": (make_docx(word_paragraph("&e9;"), prolog=LAUGHS), "entit"),
    }
    paths = {name: write(name, content) for name, (content, _) in cases.items()}
    os.truncate(paths["huge.pdf"], 501_000_000)
    os.truncate(paths["huge.txt"], 450_000_000)
    pdf = PdfWriter()
    for _ in range(limits.PDF_PAGES.most + 1):
        pdf.add_blank_page(9, 9)
    pdf.write(paths["pages.pdf"])

    command = [sys.executable, "-c", READ_UNDER_A_CAP, *paths.values()]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=Path(__file__).parents[2])
    assert result.returncode == 0, result.stderr
    for (name, (_, cause)), line in zip(cases.items(), result.stdout.splitlines(), strict=True):
        assert name in json.loads(line)
        assert cause in json.loads(line), name


def test_archives_may_nest_up_to_the_limit(read_file):
    assert read_file("a.zip", nested(limits.ARCHIVE_DEPTH.most)).documents[0].text == "Texto."


def test_an_entity_is_neither_fetched_nor_expanded(read_file, write):
    prolog = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{write("private.txt", "Secreto").as_uri()}"><!ENTITY y "Propio">]>'
    page = f"{prolog}<html><body><p>&x; &y; &aacute;</p></body></html>"
    for name, content in {"a.xhtml": page, "a.epub": make_epub({"p.html": ""}, members={"OPS/p.html": page})}.items():
        corpus = read_file(name, content)
        assert corpus.documents[0].text == "&x; &y; á"
        assert "not expanded" in corpus.warnings[0].en
    with pytest.raises(IngestError, match=r"a\.docx.*entities"):
        read_file("a.docx", make_docx(word_paragraph("&x;"), prolog=prolog))


@pytest.mark.parametrize("unit", ["una línea\n", "\u0301\u0323"], ids=["lines", "accents"])
def test_a_paragraph_just_inside_the_limit_is_read(read_file, unit):
    text = "a" + unit * (limits.PARAGRAPH_CHARACTERS.most // len(unit) - 1)
    assert len(read_file("a.txt", text).documents[0].places) == 1
