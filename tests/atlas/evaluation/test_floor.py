"""A floor under what a turn shows. Each lies a question or two below what Atlas scores."""

import tomllib
from pathlib import Path
from statistics import mean

from atlas import Atlas

QUESTIONS = tomllib.loads(Path(__file__).with_name("floor.toml").read_text(encoding="utf-8"))


def test_students_questions_find_their_paragraphs(atlas):
    ranks = []
    for question, previous, paragraphs in QUESTIONS["answerable"]:
        right = {f"harbour-letters ¶{number}" for number in paragraphs}
        fragments = atlas.ask(question, ["sample-en"], previous=previous or None).fragments
        ranks.append(next((rank for rank, fragment in enumerate(fragments) if right & set(fragment.refs)), None))
    assert mean(rank == 0 for rank in ranks) >= 0.75, ranks
    assert mean(rank is not None for rank in ranks) >= 0.85, ranks


def test_off_topic_questions_meet_silence(atlas):
    confidences = [atlas.ask(question, ["sample-en"]).confidence for question in QUESTIONS["off_topic"]]
    assert "firm" not in confidences
    assert confidences.count(None) >= len(confidences) - 1


def test_spanish_questions_find_english_paragraphs_in_a_seeded_sample_of_xquad(data, tmp_path):
    shown = Atlas(tmp_path).evaluate(data / "eval" / "xquad-es-en-half", sample=30).turns["all"]
    assert shown["first"].value >= 0.8
    assert shown["unanswerable_firm"].value <= 0.1
