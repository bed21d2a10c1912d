import json

import pytest

from atlas import Atlas, AtlasError

BOOK = "Los manzanos se podan en febrero.\n\nLa acequia baja turbia en otoño.\n\nEl faro se enciende al anochecer.\n"


class InterruptedIngestError(Exception):
    pass


def stop_at(stage, after=0):
    def progress(name, done, _total):
        if name == stage and done >= after:
            raise InterruptedIngestError

    return progress


def texts(fragments):
    return [fragment.text for fragment in fragments]


def test_unchanged_input_does_nothing_and_a_deleted_paragraph_is_gone(atlas, write):
    path = write("libro.txt", BOOK)
    first = atlas.ingest("libro", [path])
    stages = []
    again = atlas.ingest("libro", [path], progress=lambda stage, *_: stages.append(stage))
    assert (first.changed, again.changed, again.edition, again.passages) == (True, False, first.edition, 3)
    assert stages == ["Reading"]

    write("libro.txt", BOOK.replace("La acequia baja turbia en otoño.\n\n", ""))
    assert atlas.ingest("libro", [path]).passages == 2
    assert not any("acequia" in text for text in texts(atlas.search("acequia", ["libro"])))


def test_only_an_edited_paragraph_is_embedded_again(atlas, write):
    atlas.ingest("libro", [write("libro.txt", BOOK)])
    sizes = {}
    atlas.ingest(
        "libro",
        [write("libro.txt", BOOK.replace("otoño", "marzo"))],
        progress=lambda stage, _, total: sizes.update({stage: total}),
    )
    assert (sizes["Embedding passages"], sizes["Embedding words"]) == (1, 1)


def test_a_failed_or_interrupted_ingest_leaves_the_published_edition(atlas, write):
    published = atlas.ingest("libro", [write("libro.txt", BOOK)]).edition
    with pytest.raises(AtlasError, match=r"roto\.pdf"):
        atlas.ingest("libro", [write("libro.txt", BOOK + "\nMás."), write("roto.pdf", "no")])
    with pytest.raises(InterruptedIngestError):
        atlas.ingest("libro", [write("libro.txt", BOOK + "\nMás.")], progress=stop_at("Storing vectors"))
    assert atlas.search("faro", ["libro"])[0].edition == published


def test_a_new_book_answers_by_keyword_until_its_vectors_are_resumed(atlas, write):
    path = write("libro.txt", BOOK + "".join(f"\nRiego número {number}.\n" for number in range(200)))
    with pytest.raises(InterruptedIngestError):
        atlas.ingest("libro", [path], progress=stop_at("Embedding passages", after=128))
    turn = atlas.ask("¿Cuándo se podan los manzanos?", ["libro"])
    assert turn.statements[0].text == "Los manzanos se podan en febrero."
    assert any("keyword only" in notice for notice in turn.notices)

    sizes = {}
    atlas.ingest("libro", [path], progress=lambda stage, _, total: sizes.update({stage: total}))
    assert sizes["Embedding passages"] < 80
    assert atlas.ask("¿Cuándo se podan los manzanos?", ["libro"]).notices == []


def test_more_paragraphs_than_chroma_takes_at_once_are_all_indexed(atlas, write):
    result = atlas.ingest("largo", [write("largo.txt", "\n".join(f"Nota {n}." for n in range(1, 5463)))], language="es")
    assert result.passages == 5462
    for number in (1, 2001, 5462):
        (fragment,) = atlas.search(f"Nota {number}.", ["largo"], k=1)
        assert fragment.ref == f"largo ¶{number}"
        assert fragment.scores["vector"] > 0.99


def test_an_open_atlas_sees_what_another_process_ingests(atlas, cli, write):
    atlas.ingest("libro", [write("libro.txt", BOOK)])
    assert texts(atlas.search("faro", ["libro"], k=1)) == ["El faro se enciende al anochecer."]
    assert cli("ingest", "libro", write("libro.txt", BOOK.replace("anochecer", "alba"))).returncode == 0
    assert texts(atlas.search("faro", ["libro"], k=1)) == ["El faro se enciende al alba."]


def test_an_edition_is_searched_with_its_own_embedder(atlas, monkeypatch):
    before = atlas.search("el perdón", ["sample-en"])
    monkeypatch.setenv("ATLAS_EMBEDDER", "sentence-transformers/all-MiniLM-L6-v2")
    assert Atlas(atlas.home).search("el perdón", ["sample-en"]) == before


def test_old_editions_are_deleted_except_for_text_that_a_turn_cites(atlas, write):
    editions = []
    for year in range(4):
        editions.append(atlas.ingest("libro", [write("libro.txt", f"{BOOK}\nAño {year}.")]).edition)
        if year == 0:
            atlas.ask("¿Cuándo se podan los manzanos?", ["libro"])
    folder = atlas.home / "corpora" / "libro" / "editions"
    assert {path.name for path in folder.iterdir()} == {editions[0], editions[-1]}
    assert {path.name for path in (folder / editions[0]).iterdir()} == {"checksums.json", "edition.json", "text.sqlite"}
    assert atlas.verify().ok

    assert atlas.ingest("libro", [write("libro.txt", f"{BOOK}\nAño 0.")]).edition == editions[0]
    assert atlas.ask("¿Cuándo se podan los manzanos?", ["libro"]).notices == []


def test_a_newer_format_is_refused(atlas):
    pointer = atlas.home / "corpora" / "sample-es" / "published.json"
    pointer.write_text(json.dumps({"format": 99}))
    with pytest.raises(AtlasError, match=r"format 99.*Upgrade"):
        atlas.search("perdón", ["sample-es"])


@pytest.mark.parametrize("name", ["../fuera", "a/b", "", ".oculto"])
def test_a_corpus_name_cannot_be_a_path(atlas, write, name):
    with pytest.raises(AtlasError, match="cannot name a corpus"):
        atlas.ingest(name, [write("a.txt", BOOK)])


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
