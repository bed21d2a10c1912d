import pytest

from atlas import AtlasError
from tests.cases import BOTH


def test_only_the_part_named_is_searched_and_the_receipt_says_so(atlas):
    turn = atlas.ask("What is prayer?", BOTH, within={"sample-en": "¶38-39"})
    assert {fragment.refs[0] for fragment in turn.fragments if fragment.corpus == "sample-en"} <= {
        "harbour-letters ¶38",
        "harbour-letters ¶39",
    }
    assert ([used.within for used in turn.receipt.editions], turn.silent) == ([[], ["¶38-39"]], [])
    assert turn.notices == ["Only this part of sample-en was searched: ¶38-39."]
    assert atlas.replay(turn.id).same


def test_a_part_that_does_not_address_the_question_is_silent(atlas):
    assert atlas.ask("What is forgiveness?", ["sample-en"], within="Forgiveness").status == "answered"
    assert atlas.ask("¿Cuántas horas se trabaja al día?", ["sample-es"], within="El perdón").status == "no_evidence"


def test_whole_text_lookups_keep_to_the_part(atlas):
    wording = "Forgiveness is the reopening of a channel"
    verdicts = [atlas.ask(wording, ["sample-en"], "check", within=part).wording for part in ("Forgiveness", "Prayer")]
    assert verdicts == ["exact", "absent"]
    (term,) = atlas.ask("prayer", ["sample-en"], "define", within="¶40-42").terms
    assert (term.first_use.ref, term.occurrences) == ("harbour-letters ¶40", 4)


def test_an_unknown_part_is_refused_before_anything_is_saved(atlas):
    with pytest.raises(AtlasError, match="'Appendix' is not a reference in sample-en"):
        atlas.ask("What is prayer?", ["sample-en"], within="Appendix")
    assert atlas.transcript.conversations() == []
