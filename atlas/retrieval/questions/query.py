"""A question as it was understood."""

from pydantic import BaseModel


class Query(BaseModel, frozen=True):
    """What one corpus was searched for.

    `question` is the question proper: without its frame or its places, and with its spelling mended. `context` is
    what it needs to make sense, if anything: its lead-in, or the previous question, in which case it `follows`.
    `mended` and `terms` map typed words to their spelling and to the book's own word. `places` are searched within,
    or with `opens` shown from their start; `opens` with no place is the whole book. `missing` are places that the
    book does not have. `phrase` is sought word for word. `texts` are what the models read, the fullest first,
    and `planned` are a plan's lines. A question `is_subject` if it only names one, and `is_named` says that it names
    this corpus. `counted` is the term whose uses it asks to have counted.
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
    is_subject: bool = False
    is_named: bool = False
    counted: str = ""
