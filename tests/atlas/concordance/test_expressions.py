import pytest

from atlas import Atlas, AtlasError

TEXT = """Father and son forgive the sin. The Holy Spirit forgave them.

Judgement is not for the son. Sin is forgiven by the spirit, long before any father comes to know of it.

Do NOT judge. To be or not to be. Forgiveness is the saviour.
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expressions")
    (folder / "a.txt").write_text(TEXT, encoding="utf-8")
    atlas = Atlas(folder / "home")
    atlas.ingest("book", [folder / "a.txt"], language="en")
    return atlas


@pytest.mark.parametrize(
    ("term", "lines"),
    [
        ("father OR sin", ["Father", "sin", "Sin", "father"]),
        ("Holy Spirit OR spirit OR spirit", ["Holy Spirit", "spirit"]),
        ("son AND judgement", ["son"]),
        ("father NOT judgement", ["Father"]),
        ("father AND NOT judgement", ["Father"]),
        ("father NEAR/5 sin", ["Father"]),
        ("father NEAR/4 sin", []),
        ("them NEAR/5 judgement", []),
        ("son NEAR/9 son", []),
        ("judge OR son AND judgement", ["son", "judge"]),
        ("(judge OR son) AND judgement", ["son"]),
        ("forgiv*", ["forgive", "forgiven", "Forgiveness"]),
        ("forg* the", ["forgive the"]),
        ("father and son", ["Father and son"]),
        ("TO BE OR NOT TO BE", ["To be or not to be"]),
        ("FATHER AND SON", ["Father and son"]),
        ("NOT judge", ["NOT judge"]),
        ('"do NOT judge"', ["Do NOT judge"]),
    ],
)
def test_operators_give_exact_totals_and_a_phrase_means_what_it_meant(book, term, lines):
    found = book.concordance(term, ["book"])
    assert ([line.text for line in found.lines], found.total) == (lines, len(lines))


@pytest.mark.parametrize("term", ["*ness", "for*ve"])
def test_an_asterisk_only_ends_a_word(book, term):
    with pytest.raises(AtlasError, match="only end a word"):
        book.concordance(term, ["book"])


@pytest.mark.parametrize(
    ("term", "offered"),
    [
        ("judgment", {"judgement"}),
        ("savior", {"saviour"}),
        ("forgive", {"forgave", "forgiven", "forgiveness"}),
        ("perdón", {"forgive", "forgiveness"}),
        ("pecado", {"sin"}),
    ],
)
def test_the_books_own_words_are_offered_with_their_counts(book, term, offered):
    related = book.related_words(term, "book")
    assert offered <= {one.word for one in related}
    assert [one.count for one in related] == [book.concordance(one.word, ["book"]).total for one in related]
