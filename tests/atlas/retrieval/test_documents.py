from atlas.retrieval.candidates import highest
from atlas.retrieval.documents import by_document

DOCUMENTS = {0: "aside", 1: "chapter", 2: "chapter", 3: "chapter"}
CANDIDATES = {0: 1.0, 1: 1.0, 2: 0.9, 3: 0.9}


def test_a_document_that_dwells_on_the_subject_wins_a_close_call_but_not_every_place():
    settled = by_document({0: 2.0, 1: 1.8, 2: 1.0, 3: 0.5}, CANDIDATES, DOCUMENTS)
    assert list(highest(settled)) == [1, 0, 2, 3]


def test_a_clearly_better_passage_keeps_its_place():
    assert next(iter(highest(by_document({0: 6.0, 1: 2.0}, CANDIDATES, DOCUMENTS)))) == 0
    assert list(highest(by_document({0: -4.0, 1: 6.0, 2: 5.0}, CANDIDATES, DOCUMENTS))) == [1, 2, 0]


def test_passages_that_are_alone_in_their_documents_are_left_as_they_were():
    logits = {0: 2.0, 1: -1.0, 9: 0.5}
    assert by_document(logits, {0: 1.0, 1: 0.4}, {0: "a", 1: "b", 9: "c"}) == logits
