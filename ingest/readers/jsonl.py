"""BEIR-style JSON Lines: one record a line, each a document cited by its `_id`."""

import json

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from ingest.canonical import canonical
from ingest.drafts import Block, Draft, Line, SourceFile
from ingest.errors import IngestError
from ingest.messages import Localized, say


class _Record(BaseModel, coerce_numbers_to_str=True):
    id: str = Field(validation_alias=AliasChoices("_id", "id"), pattern=r"\S")
    title: str | None = None
    text: str


def read_jsonl(file: SourceFile) -> list[Draft]:
    lines = file.lines()
    return [
        _draft(say("file.line", path=file.path, number=number), line)
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]


def _draft(where: Localized, line: str) -> Draft:
    try:
        record = _Record.model_validate(json.loads(line))
    except json.JSONDecodeError as error:
        raise IngestError(say("jsonl.invalid", where=where, cause=error.msg)) from error
    except RecursionError as error:
        raise IngestError(say("jsonl.nested", where=where)) from error
    except ValidationError as error:
        fault = error.errors()[0]
        raise IngestError(
            say("jsonl.form", where=where, field=fault["loc"][0] if fault["loc"] else "record", cause=fault["msg"])
        ) from error
    title = record.title or ""
    text = record.text if record.text.strip() else title
    block = Block([Line(part, wrapped=False) for part in text.splitlines()], ref=canonical(record.id))
    return Draft(record.id, [block], title, [] if canonical(text) else [say("jsonl.no_text", where=where)])
