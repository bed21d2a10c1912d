import json

import pytest

from atlas import AtlasError


def test_a_newer_format_is_refused(atlas):
    pointer = atlas.home / "corpora" / "sample-es" / "published.json"
    pointer.write_text(json.dumps({"format": 99}))
    with pytest.raises(AtlasError, match=r"format 99.*Upgrade"):
        atlas.search("perdón", ["sample-es"])


@pytest.mark.parametrize("name", ["../fuera", "a/b", "", ".oculto"])
def test_a_corpus_name_cannot_be_a_path(atlas, write, name):
    with pytest.raises(AtlasError, match="cannot name a corpus"):
        atlas.ingest(name, [write("a.txt", "Uno.")])


def test_references_can_be_typed_loosely_as_ranges_and_as_sections(atlas, write):
    write("copia/a.txt", "1:0.1 Uno.\n\n1:0.2 Dos.\n\n1:1.1 Tres.\n\n1:10.1 Cuatro.\n\nT-2.1.3 Cinco.")
    atlas.ingest("copia", [write("copia/corpus.toml", r"reference_pattern = '\S+\d'")], language="es")
    shown = {ref: atlas.show("copia", ref) for ref in ["1:0.2", "1:0.1-2", "1:0", "1:1", "1:0.2–1:1.1", "t2.1.3"]}
    assert {ref: quote.ref for ref, quote in shown.items()} == {
        "1:0.2": "1:0.2",
        "1:0.1-2": "1:0.1–2",
        "1:0": "1:0.1–2",
        "1:1": "1:1.1",
        "1:0.2–1:1.1": "1:0.2–1:1.1",
        "t2.1.3": "T-2.1.3",
    }
    assert (shown["1:0"].text, shown["1:0"].refs) == ("Uno.\n\nDos.", ["1:0.1", "1:0.2"])
    with pytest.raises(AtlasError, match=r"'1:0\.9' is not a reference"):
        atlas.show("copia", "1:0.9")


def test_a_list_or_an_overlong_range_is_never_read_as_another_reference(atlas, write):
    refs = ["1:1.1", "1:1.2", "1:2.1", "1:2.3", "2:1.1", "2:3.1", "3:1.1"]
    write("copia/a.txt", "\n\n".join(f"{ref} Uno." for ref in refs))
    atlas.ingest("copia", [write("copia/corpus.toml", r"reference_pattern = '\S+\d'")], language="es")
    totals = {"1,2": 6, "1, 3": 5, "papers 2 to 3": 3, "1:1.2-2.3": 3}
    assert {part: atlas.concordance("uno", ["copia"], within=part).total for part in totals} == totals
    for overlong in ["1:1.1-3", "1:2-3"]:
        with pytest.raises(AtlasError, match="is not a reference"):
            atlas.show("copia", overlong)


def test_a_title_a_part_or_a_heading_without_its_number_is_a_reference(atlas, write):
    write("libro/a.md", "---\ntitle: La huerta\n---\n# 1. La poda\n\nUno.\n\n# 2. El riego\n\nDos.")
    atlas.ingest("libro", [write("libro/corpus.toml", "[parts]\n'Apéndice' = '¶2'")], language="es")
    shown = [atlas.show("libro", ref).text for ref in ("la huerta", "La poda", "apendice")]
    assert shown == ["Uno.\n\nDos.", "Uno.", "Dos."]


def test_a_heading_is_not_taken_for_a_paragraph_or_for_the_files_name(atlas, write):
    atlas.ingest("libro", [write("fe-y-obras.md", "# Fe\n\nUno.\n\nDos.\n\n# 2\n\nTres.\n\nCuatro.")], language="es")
    assert [atlas.show("libro", ref).text for ref in ("fe", "2", "¶2")] == ["Uno.\n\nDos.", "Tres.\n\nCuatro.", "Dos."]


def test_a_file_left_out_is_reported_even_when_the_edition_is_unchanged(atlas, write):
    folder = write("libro/a.txt", "Uno.").parent
    atlas.ingest("libro", [folder], language="es")
    write("libro/b.xyz", "Dos.")
    again = atlas.ingest("libro", [folder], language="es")
    assert (again.changed, "b.xyz" in again.warnings[0]) == (False, True)
