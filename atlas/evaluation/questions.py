"""Reads labelled questions: in BEIR's layout, or as one file of students' questions in two languages."""

import csv
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError

from atlas.errors import AtlasError
from atlas.retrieval import Plan, Window
from ingest import canonical
from ingest.drafts import SourceFile

STUDENTS = "questions.jsonl"
_Record = TypeVar("_Record", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class LabelledQuestion:
    """`grades` maps each relevant reference to its grade; a question with none is unanswerable.

    `groups` are what it is also reported under, such as its language and its kind.
    """

    window: Window
    grades: dict[str, int]
    answer: str | None = None
    corpus: str | None = None
    groups: tuple[str, ...] = ()
    plan: Plan | None = None


class _Metadata(BaseModel, coerce_numbers_to_str=True):
    answerable: bool = True
    previous_questions: list[str] = []
    answer: str | None = None
    paper: str | None = None


class _Query(BaseModel, coerce_numbers_to_str=True):
    id: str = Field(alias="_id")
    text: str
    metadata: _Metadata = _Metadata()


class _StudentsRow(BaseModel, coerce_numbers_to_str=True):
    id: str = ""
    corpus: str
    kind: str = ""
    es: str | None = None
    en: str | None = None
    previous_es: str | None = None
    previous_en: str | None = None
    gold: list[str]
    answer: str | None = None


class _RecordedPlan(BaseModel, coerce_numbers_to_str=True):
    id: str
    question: str
    searches: list[str] = []


def read_questions(
    folder: Path, queries: Path | None, off_topic: Sequence[Path], sample: int | None = None, plans: Path | None = None
) -> list[LabelledQuestion]:
    recorded = {} if plans is None else _read_plans(_in(folder, plans))
    is_students = queries is None and not (folder / "queries.jsonl").exists() and (folder / STUDENTS).exists()
    path = _in(folder, queries) if queries else folder / (STUDENTS if is_students else "queries.jsonl")
    questions = _students(path, recorded) if is_students else _beir(path, _read_grades(folder), recorded)
    if not questions:
        raise AtlasError(f"No question of {path} has a label. Put its _id and a relevant reference in qrels.tsv.")
    questions += [LabelledQuestion(Window.of(query.text), {}) for file in off_topic for query in _read(file, _Query)]
    return random.Random(0).sample(questions, sample) if sample and sample < len(questions) else questions


def _in(folder: Path, path: Path) -> Path:
    """A bare file name means one in the set's folder."""
    return path if path.exists() else folder / path


def _beir(path: Path, grades: dict[str, dict[str, int]], plans: dict[str, Plan]) -> list[LabelledQuestion]:
    """Queries with no label are skipped, as BEIR does, unless they are marked unanswerable."""
    questions = []
    for query in _read(path, _Query):
        metadata = query.metadata
        relevant = grades.get(query.id) or ({metadata.paper: 1} if metadata.paper is not None else {})
        if relevant or not metadata.answerable:
            window = Window.of(query.text, next(reversed(metadata.previous_questions), None))
            answer = metadata.answer and canonical(metadata.answer)
            questions.append(LabelledQuestion(window, relevant, answer, plan=plans.get(query.id)))
    return questions


def _students(path: Path, plans: dict[str, Plan]) -> list[LabelledQuestion]:
    return [
        LabelledQuestion(
            Window.of(text, previous),
            dict.fromkeys(row.gold, 1),
            row.answer and canonical(row.answer),
            row.corpus,
            tuple(filter(None, (language, row.kind))),
            plans.get(row.id),
        )
        for row in _read(path, _StudentsRow)
        for language, text, previous in [("es", row.es, row.previous_es), ("en", row.en, row.previous_en)]
        if text
    ]


def _read_plans(path: Path) -> dict[str, Plan]:
    return {
        row.id: Plan.parse([f"question: {row.question}", *(f"search: {text}" for text in row.searches)])
        for row in _read(path, _RecordedPlan)
    }


def _lines(path: Path) -> list[tuple[int, str]]:
    if not path.is_file():
        raise AtlasError(f"{path} does not exist. A set has queries.jsonl and qrels.tsv, as in BEIR.")
    lines = SourceFile(str(path), path.name, path.read_bytes()).lines()
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _read(path: Path, record: type[_Record]) -> list[_Record]:
    records = []
    for number, line in _lines(path):
        try:
            records.append(record.model_validate_json(line))
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"])) or "record"
            needed = ", ".join(
                field.alias or name for name, field in record.model_fields.items() if field.is_required()
            )
            raise AtlasError(
                f"{path}, line {number}: {where}: {fault['msg']}. Write one JSON object a line, with {needed}."
            ) from error
    return records


def _read_grades(folder: Path) -> dict[str, dict[str, int]]:
    path = next((path for path in (folder / "qrels.tsv", folder / "qrels" / "test.tsv") if path.exists()), None)
    grades: dict[str, dict[str, int]] = {}
    for position, (number, line) in enumerate(_lines(path) if path else []):
        cells = [cell for cell in map(canonical, next(csv.reader([line], delimiter="\t"))) if cell]
        if len(cells) == 3 and cells[2].removeprefix("-").isdecimal():
            if int(cells[2]) > 0:
                grades.setdefault(cells[0], {})[cells[1]] = int(cells[2])
        elif position > 0 or len(cells) != 3:  # The first row may be a header.
            raise AtlasError(
                f"{path}, line {number}: expected a query id, a reference and a whole number, with tabs between."
            )
    return grades
