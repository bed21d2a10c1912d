"""The labelled questions that the weights are fitted on."""

import json
import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from atlas import Atlas
from atlas.encoders import Encoders
from atlas.evaluation import LabelledQuestion, read_questions
from atlas.library import Edition, Library
from atlas.retrieval import Window

_BOOKS = ("urantia", "ucdm")
_SAMPLES = ("sample-en", "sample-es")
_EVERYDAY = tomllib.loads(Path(__file__).with_name("everyday.toml").read_text(encoding="utf-8"))
# In the students' set, whether a question of that kind leans on the one before.
_FOLLOWS = {"followup": True, "switch": False}

Topic = Literal["on", "near", "off"]


@dataclass(frozen=True, slots=True)
class Example:
    """`source` is what is left out together, and `part` what is scored together.

    `topic` is `near` for a question that the corpus touches and does not answer. `follows` is None where unknown.
    """

    source: str
    part: str
    edition: Edition
    question: LabelledQuestion
    topic: Topic = "on"
    follows: bool | None = None
    weight: float = 1.0


def labelled_examples(atlas: Atlas, data: Path, encoders: Encoders) -> list[Example]:
    """`urantia-index` is not among them: it is only ever scored."""
    for name in (*_BOOKS, *_SAMPLES):
        if name not in atlas.library.names():
            atlas.ingest(name, [data / "corpora" / f"{name}-en.zip"] if name in _BOOKS else [])
    library, sets = Library(atlas.library.root, encoders=encoders), data / "eval"
    books = {name: library.published(name) for name in (*_BOOKS, *_SAMPLES)}

    def own_corpus(name: str) -> Edition:
        indexed, corpus = atlas.index_set(sets / name)
        return Library(indexed.root, encoders=encoders).published(corpus)

    def sampled(
        source: str, name: str, edition: Edition, count: int, weight: float, file: str = "queries.jsonl"
    ) -> list[Example]:
        questions = read_questions(sets / name, sets / name / file, [], count)
        return [Example(source, name, edition, q, "on" if q.grades else "off", weight=weight) for q in questions]

    return [
        *_students(sets / "students", books),
        *_conversations(sets / "cast2021", own_corpus("cast2021")),
        *sampled("xquad", "xquad-es-half", own_corpus("xquad-es-half"), 160, 1),
        *sampled("xquad", "xquad-es-en-half", own_corpus("xquad-es-en-half"), 210, 1),
        *_off_topic(sets, books["urantia"]),
        *sampled("scifact", "scifact", own_corpus("scifact"), 40, 2),
        *sampled("quiz", "urantia-quiz", books["urantia"], 60, 1, "queries-by-paper.jsonl"),
        *_everyday(books),
    ]


def changes_of_subject(examples: list[Example]) -> list[Example]:
    """Questions that stand alone, each put after another of its set. They only teach what a follow-up is not."""
    generator = random.Random(0)
    alone = [one for one in examples if not one.question.window.previous and one.source in {"students", "everyday"}]
    earlier = [one for one in alone if one.topic == "on"]
    short = [text for pair in _EVERYDAY["standing_alone"]["questions"] for text in pair.split(" | ")]
    changes = []
    for example in alone:
        before = generator.choice([one for one in earlier if one.edition is example.edition])
        changes.append((example, example.question.window.current, before))
    for text in short:
        changes += [(replace(before, source="everyday"), text, before) for before in generator.sample(earlier, 4)]
    return [
        replace(
            one, question=LabelledQuestion(Window(text, before.question.window.current), {}), follows=False, weight=0.5
        )
        for one, text, before in changes
    ]


def _students(folder: Path, books: dict[str, Edition]) -> Iterator[Example]:
    for question in read_questions(folder, None, [], plans=Path("plans.jsonl")):
        language, kind = question.groups
        topic: Topic = "on" if question.grades else "near"
        yield Example(
            "students", f"students-{language}", books[question.corpus or ""], question, topic, _FOLLOWS.get(kind)
        )


def _conversations(folder: Path, edition: Edition) -> Iterator[Example]:
    """A turn follows if the person who rewrote it to stand alone had to change it."""
    rows = map(json.loads, (folder / "queries.jsonl").read_text(encoding="utf-8").splitlines())
    was_rewritten = {Window.of(row["text"]).current: row["text"] != row["metadata"]["human_rewrite"] for row in rows}
    for question in read_questions(folder, None, [], 140):
        follows = was_rewritten[question.window.current] if question.window.previous else None
        yield Example("cast2021", "cast2021", edition, question, follows=follows)


def _off_topic(sets: Path, book: Edition) -> Iterator[Example]:
    for name, half in [("xquad-es", slice(0, None, 2)), ("xquad-en", slice(1, None, 2))]:
        for question in read_questions(sets / name, None, [], 120)[half]:
            yield Example("xquad", "xquad-off-topic", book, LabelledQuestion(question.window, {}), "off", weight=2)


def _everyday(books: dict[str, Edition]) -> Iterator[Example]:
    generator = random.Random(0)

    def both(name: str, pair: str, topic: Topic) -> Iterator[Example]:
        # The real books are slow to ask, so each question goes to them in one of its two languages.
        texts = pair.split(" | ")
        for text in texts if name in _SAMPLES else [generator.choice(texts)]:
            previous, _, current = text.rpartition(" → ")
            question, follows = LabelledQuestion(Window.of(current, previous), {}), True if previous else None
            yield Example("everyday", f"everyday-{topic}", books[name], question, topic, follows, 1 + (name in _BOOKS))

    for number, pair in enumerate(_EVERYDAY["off_topic"]):
        for name in (_BOOKS[number % 2], _SAMPLES[number // 2 % 2]):
            yield from both(name, pair, "off")
    for name in books:
        for pair in [*_EVERYDAY["on_topic"][name], *_EVERYDAY["follow_ups"][name]]:
            yield from both(name, pair, "on")
