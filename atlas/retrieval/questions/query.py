"""A question as it was understood."""

from pydantic import BaseModel


class Query(BaseModel, frozen=True):
    """What one corpus was searched for.

    `question` is the question proper: without its frame or its places, and with its spelling mended. `context` is
    what it leans on, if anything: the story told around it, or the previous question, in which case it `follows`.
    `mended` and `terms` map typed words to their spelling and to the glossary's word. `places` are searched within,
    or with `opens` shown from their start; `opens` with no place is the whole book. `missing` are places that the
    book does not have. `phrase` is sought word for word. `texts` are what the models read, the fullest first,
    and `planned` are a plan's lines.
    """

    corpus: str
    language: str
    question: str
    context: str = ""
    follows: bool = False
    mended: dict[str, str] = {}
    terms: dict[str, str] = {}
    places: list[str] = []
    missing: list[str] = []
    opens: bool = False
    phrase: str = ""
    texts: list[str] = []
    planned: list[str] = []
