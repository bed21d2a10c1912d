from hypothesis import given
from hypothesis import strategies as st

from ingest.language import fold_accents, split_words, words


def test_chinese_and_japanese_characters_and_a_notes_mark_are_words_of_their_own():
    assert words("用DNA测。パン・屋 molino¹² 1955² km² 10³") == [
        *("用", "dna", "测", "パ", "ン", "屋"),
        *("molino", "¹²", "1955", "²", "km²", "10³"),
    ]


@given(
    st.lists(st.sampled_from(["año", "a", "1955", "²", "图", "ン", "・", "\u0301", "ספר", " ", "-", "\n"])).map("".join)
)
def test_both_ways_of_finding_words_agree(text):
    found, starts, ends = split_words(text)
    assert found == words(text) == [text[start:end] for start, end in zip(starts, ends, strict=True)]


def test_points_and_greek_accents_fold_away_but_not_what_makes_another_letter():
    assert fold_accents("שָׁלוֹם ᾠδῇ كَتَبَ AÑO Él が") == "שלום ωδη كتب año el が"
