"""The tools that read corpora. None calls a model or saves anything."""

from typing import Annotated

from pydantic import BaseModel, Field

from atlas import Atlas, AtlasError, CorpusInfo, Quote
from atlas.concordance import ConcordanceLine
from atlas.rendering.layout import reading_line
from atlas.retrieval import Confidence, WordingReport

# What is returned goes into the assistant's context, so it comes a page at a time.
_PAGE_CHARACTERS = 12_000

Corpora = Annotated[list[str], Field(description="Names from list_corpora.")]
Offset = Annotated[int, Field(ge=0)]


class Hit(Quote, frozen=True):
    score: float


class Hits(BaseModel):
    fragments: list[Hit]
    notices: list[str]
    confidence: Confidence | None = None
    reading: str = ""


class Page(Quote, frozen=True):
    next_offset: int | None


class Lines(BaseModel):
    total: int
    lines: list[ConcordanceLine]


class CorpusTools:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas

    def list_corpora(self) -> list[CorpusInfo]:
        """List the installed corpora, with their names, languages and sizes."""
        return self._atlas.corpora()

    def search(self, question: str, corpora: Corpora, k: Annotated[int, Field(ge=1, le=50)] = 5) -> Hits:
        """Find the k passages that best answer a question, verbatim.

        confidence is firm or doubtful; if it is null, they are only the nearest and do not answer it.
        """
        found = self._atlas.search_and_judge(question, corpora, k)
        reading = reading_line(found.queries, has_previous=False)
        return Hits(
            fragments=[Hit(**fragment.model_dump()) for fragment in found.fragments],
            notices=found.notices,
            confidence=found.confidence,
            reading=reading.en if reading else "",
        )

    def read(self, corpus: str, ref: str, offset: Offset = 0) -> Page:
        """Read a paragraph, range, section or page by its ref. If next_offset is set, pass it as offset for more."""
        whole = self._atlas.show(corpus, ref)
        if offset >= len(whole.text):
            raise AtlasError(f"{whole.ref} has only {len(whole.text)} characters. Pass a smaller offset.")
        if offset == 0 and len(whole.text) <= _PAGE_CHARACTERS:
            return Page(**whole.model_dump(), next_offset=None)
        start = whole.start + offset
        end = min(start + _PAGE_CHARACTERS, whole.end)
        part = self._atlas.quote(corpus, whole.document, start, end, whole.edition)
        return Page(**part.model_dump(), next_offset=end - whole.start if end < whole.end else None)

    def concordance(
        self,
        term: str,
        corpora: Corpora,
        stem: Annotated[bool, Field(description="Count its other endings too.")] = False,
        offset: Offset = 0,
        limit: Annotated[int, Field(ge=0, le=200)] = 20,
    ) -> Lines:
        """Count every occurrence of a word or phrase, and list some with the words around them, in book order."""
        found = self._atlas.concordance(term, corpora, stem=stem, offset=offset, limit=limit)
        return Lines(total=found.total, lines=found.lines)

    def check_quotation(self, wording: str, corpora: Corpora) -> list[WordingReport]:
        """Say for each corpus whether a wording is in it: exact, altered (with the differences) or absent."""
        return self._atlas.check_wording(wording, corpora)
