import json
import sqlite3

import pytest

from atlas import Atlas, AtlasError


def keep(atlas, *numbers, name="clase", **options):
    return [atlas.dossier(name).add(atlas.show("sample-en", f"¶{number}"), **options) for number in numbers]


def order(atlas):
    return [(entry.heading, int(entry.quote.ref.split("¶")[1])) for entry in atlas.dossier("clase").entries()]


def test_entries_are_kept_in_order_under_headings(atlas):
    first, _ = keep(atlas, 1, 2)
    keep(atlas, 3, heading="Fear")
    keep(atlas, 4, 1)
    (last,) = keep(atlas, 5, heading="Work")
    assert order(atlas) == [("", 1), ("", 2), ("Fear", 3), ("Fear", 4), ("Work", 5)]
    dossier = atlas.dossier("CLASE")
    dossier.move(first.id, 2)
    dossier.move(last.id, 0)
    assert order(atlas) == [("Work", 5), ("", 2), ("Fear", 3), ("Fear", 1), ("Fear", 4)]
    dossier.edit(first.id, heading="Work", note="Una nota\nen dos líneas")
    dossier.remove(last.id)
    assert order(atlas) == [("Work", 1), ("", 2), ("Fear", 3), ("Fear", 4)]
    assert dossier.entries()[0].note == "Una nota\nen dos líneas"


def test_only_a_slice_of_an_edition_can_be_kept(atlas):
    quote = atlas.show("sample-en", "¶3")
    with pytest.raises(AtlasError, match="own words"):
        atlas.dossier("clase").add(quote.model_copy(update={"text": "The mind is a curse."}))
    assert atlas.dossiers() == []
    assert atlas.dossier("clase").add(quote.model_copy(update={"ref": "elsewhere"})).quote == quote


def test_a_kept_quote_outlives_its_corpus_is_verified_and_is_backed_up(atlas, tmp_path):
    (entry,) = keep(atlas, 3, note="mi nota")
    atlas.remove("sample-en")
    restored = Atlas(tmp_path / "restored")
    restored.restore(atlas.backup(tmp_path).path)
    assert restored.dossier("clase").entries() == [entry]
    assert (restored.verify().quotes, restored.verify().ok) == (1, True)
    with sqlite3.connect(restored.home / "dossiers.sqlite") as database:
        database.execute("UPDATE entries SET body = replace(body, 'a gift', 'a loan')")
    assert [fault.dossier for fault in restored.verify().mismatches] == ["clase"]


def test_a_dossier_is_its_owners_alone_and_reaches_no_model(with_model, model):
    (entry,) = keep(with_model, 47, note="Zenobia")
    other = with_model.for_owner("luis@example.org")
    assert (other.dossiers(), other.dossier("clase").entries()) == ([], [])
    with pytest.raises(AtlasError, match="no entry"):
        other.dossier("clase").remove(entry.id)
    sent = json.dumps(with_model.ask("What is forgiveness?", ["sample-en"], "explain").request)
    assert "Zenobia" not in sent
    assert entry.quote.text[:40] not in sent


def test_from_keeping_to_a_file_on_the_command_line(cli, tmp_path):
    added = cli("dossier", "add", "Mi clase", "sample-en", "¶3", "--sentences", "1", "--note", "Para abrir", "--json")
    assert json.loads(added.stdout)["quote"]["text"] == "The mind is a gift."
    assert "Note: Para abrir" in cli("dossier", "show", "mi clase").stdout
    assert cli("dossier", "export", "Mi clase", "--format", "docx", "--output", tmp_path).returncode == 0
    assert len(list(tmp_path.glob("dossier-mi-clase-*.docx"))) == 1
    assert cli("dossier", "delete", "Mi clase").returncode == 0
    assert "no dossier named" in cli("dossier", "export", "Mi clase").stderr
