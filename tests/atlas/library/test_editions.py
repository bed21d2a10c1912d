import pytest

from atlas import Atlas, AtlasError

pytestmark = pytest.mark.usefixtures("either_chroma")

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


@pytest.mark.xdist_group("many paragraphs")  # The second run then has the first one's vectors.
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


def test_removal_frees_the_disk_and_old_turns_stay_readable(atlas, write):
    atlas.ingest("libro", [write("libro.txt", BOOK)])
    turn = atlas.ask("¿Cuándo se podan los manzanos?", ["libro"])
    before = atlas.disk_use("libro")
    atlas.remove("libro")
    assert "libro" not in [corpus.name for corpus in atlas.corpora()]
    assert atlas.disk_use("libro") < before / 2
    assert atlas.verify().ok
    assert atlas.around(turn.cited()[0]).paragraphs[1].text == "La acequia baja turbia en otoño."

    atlas.transcript.delete(turn.conversation)
    atlas.remove("libro")
    assert atlas.disk_use("libro") == 0


def test_an_open_atlas_survives_another_process_removing_and_restoring_a_corpus(atlas, cli, write):
    path = write("libro.txt", BOOK)
    atlas.ingest("libro", [path])
    before = atlas.search("faro", ["libro"])
    assert cli("remove", "libro", "--yes").returncode == cli("ingest", "libro", path, "--language=es").returncode == 0
    assert atlas.search("faro", ["libro"]) == before


def test_a_question_can_be_narrowed(atlas, write):
    atlas.ingest("libro", [write("libro.txt", BOOK)])
    assert {fragment.ref for fragment in atlas.search("manzanos", ["libro"], within="¶2-3")} == {"libro ¶2", "libro ¶3"}
