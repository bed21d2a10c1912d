"""How a corpus is named in a bibliography."""

from pydantic import BaseModel


class Source(BaseModel, frozen=True, extra="forbid"):
    authors: list[str] = []
    year: int | None = None
    publisher: str = ""
    edition: str = ""
