import pytest

from atlas import AtlasError


def test_turning_the_leaves_shows_every_paragraph_once_in_both_directions(atlas, write):
    chapters = [
        write(f"{name}.md", f"# {name}\n\n" + "\n\n".join(f"Frase {name} {n}. " * 60 for n in range(30)))
        for name in "ab"
    ]
    atlas.ingest("libro", chapters, language="es")
    assert [(entry.section, entry.ref) for entry in atlas.contents("libro")] == [("a", "a ¶1"), ("b", "b ¶1")]
    pages = [atlas.around(atlas.show("libro", "a ¶1"))]
    while pages[-1].next:
        pages.append(atlas.around(atlas.show("libro", pages[-1].next)))
    assert len(pages) > 2
    assert [p.address for page in pages for p in page.paragraphs] == [
        f"{name} ¶{n}" for name in "ab" for n in range(1, 31)
    ]
    assert [atlas.around(atlas.show("libro", page.previous)) for page in pages[1:]] == pages[:-1]


def test_similar_passages_cross_languages_and_leave_out_the_passage_itself(atlas):
    quote = atlas.show("sample-en", "¶38")
    assert atlas.similar(quote, "sample-es")[0].section == "La oración"
    assert [fragment.overlaps(quote) for fragment in atlas.similar(quote, "sample-en")] == [False] * 5


def test_a_passage_knows_which_of_its_owners_turns_cited_it(atlas):
    turn = atlas.ask("What is prayer?", ["sample-en"], "explain")
    paragraph = atlas.show("sample-en", turn.cited()[0].ref)
    assert atlas.transcript.citing(paragraph) == [turn]
    assert (
        atlas.transcript.citing(atlas.show("sample-en", "¶1"))
        == atlas.for_owner("b").transcript.citing(paragraph)
        == []
    )


@pytest.mark.parametrize(
    ("document", "start", "end", "edition"),
    [("x", 0, 5, None), ("harbour-letters", 0, 10**11, None), ("harbour-letters", 0, 5, "../..")],
)
def test_an_address_that_leads_nowhere_is_an_error(atlas, document, start, end, edition):
    with pytest.raises(AtlasError, match=r"has no text|no longer stored"):
        atlas.quote("sample-en", document, start, end, edition)
