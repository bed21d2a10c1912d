"""Reads labelled questions in BEIR's layout."""

import csv
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from atlas.errors import AtlasError
from atlas.retrieval import Window
from ingest import canonical
from ingest.drafts import SourceFile


@dataclass(frozen=True, slots=True)
class LabelledQuestion:
    """`grades` maps each relevant reference to its grade; a question with none is unanswerable."""

    window: Window
    grades: dict[str, int]
    answer: str | None = None


class _Metadata(BaseModel, coerce_numbers_to_str=True):
    answerable: bool = True
    previous_questions: list[str] = []
    answer: str | None = None
    paper: str | None = None


class _Query(BaseModel, coerce_numbers_to_str=True):
    id: str = Field(alias="_id")
    text: str
    metadata: _Metadata = _Metadata()


def read_questions(
    folder: Path, queries: Path | None, off_topic: Sequence[Path], sample: int | None = None
) -> list[LabelledQuestion]:
    """Queries with no label are skipped, as BEIR does, unless they are marked unanswerable."""
    grades = _read_grades(folder)
    # A bare file name means one in the set's folder.
    path = folder / "queries.jsonl" if queries is None else queries if queries.exists() else folder / queries
    questions = []
    for query in _read_queries(path):
        metadata = query.metadata
        relevant = grades.get(query.id) or ({metadata.paper: 1} if metadata.paper is not None else {})
        if relevant or not metadata.answerable:
            window = Window.of(query.text, next(reversed(metadata.previous_questions), None))
            questions.append(LabelledQuestion(window, relevant, metadata.answer and canonical(metadata.answer)))
    if not questions:
        raise AtlasError(f"No question of {path} has a label. Put its _id and a relevant reference in qrels.tsv.")
    questions += [LabelledQuestion(Window.of(query.text), {}) for file in off_topic for query in _read_queries(file)]
    return random.Random(0).sample(questions, sample) if sample and sample < len(questions) else questions


def _lines(path: Path) -> list[tuple[int, str]]:
    if not path.is_file():
        raise AtlasError(f"{path} does not exist. A set has queries.jsonl and qrels.tsv, as in BEIR.")
    lines = SourceFile(str(path), path.name, path.read_bytes()).lines()
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _read_queries(path: Path) -> list[_Query]:
    queries = []
    for number, line in _lines(path):
        try:
            queries.append(_Query.model_validate_json(line))
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"])) or "record"
            raise AtlasError(
                f'{path}, line {number}: {where}: {fault["msg"]}. Write {{"_id": "...", "text": "..."}}.'
            ) from error
    return queries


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
