"""The tools that read corpora. None calls a model or saves anything."""

from typing import Annotated

from pydantic import BaseModel, Field

from atlas import Atlas, AtlasError, CorpusInfo, Fragment, Quotation, Quote
from atlas.concordance import ConcordanceLine, RelatedWord
from atlas.messages import say
from atlas.reading import ContentsEntry
from atlas.rendering.layout import query_line
from atlas.retrieval import Confidence, WordingReport

# What is returned goes into the assistant's context, so it comes a page at a time.
_PAGE_CHARACTERS = 12_000

Corpora = Annotated[list[str], Field(description="Names from list_corpora.")]
Offset = Annotated[int, Field(ge=0)]
Count = Annotated[int, Field(ge=1, le=50)]
Within = Annotated[
    str | list[str] | dict[str, str | list[str]] | None,
    Field(description="Only these parts, such as 120-196 or Workbook: the same for every corpus, or by corpus."),
]
Beside = Annotated[str | None, Field(description="A linked corpus, whose counterpart is added to each passage.")]


class Hit(Quote, frozen=True):
    score: float
    beside: list[Quote]


class Hits(BaseModel):
    fragments: list[Hit]
    notices: list[str]
    confidence: Confidence | None = None
    reading: str = ""


class Paragraph(BaseModel, frozen=True):
    ref: str
    text: str


class Page(Quote, frozen=True):
    next_offset: int | None
    paragraphs: list[Paragraph]
    beside: list[Quote]


class Lines(BaseModel):
    total: int
    lines: list[ConcordanceLine]
    related_words: dict[str, list[RelatedWord]] = {}
    notices: list[str] = []


class Quotations(BaseModel):
    total: int
    quotations: list[Quotation]
    notices: list[str]


class Contents(BaseModel):
    parts: list[str]
    entries: list[ContentsEntry]
    next_offset: int | None


class CorpusTools:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas

    def list_corpora(self) -> list[CorpusInfo]:
        """List the installed corpora, with their names, languages and sizes, and what each is a translation of."""
        return self._atlas.corpora()

    def contents(
        self,
        corpus: str,
        offset: Offset = 0,
        limit: Annotated[int, Field(ge=1, le=500)] = 200,
        search: Annotated[str, Field(description="Only the headings with these words.")] = "",
    ) -> Contents:
        """List a corpus's documents and sections, each with the ref at which it opens, and its named parts."""
        entries, stop = self._atlas.contents(corpus, search=search), offset + limit
        return Contents(
            parts=self._atlas.parts(corpus), entries=entries[offset:stop], next_offset=stop if entries[stop:] else None
        )

    def search(
        self,
        question: str,
        corpora: Corpora,
        k: Count = 5,
        within: Within = None,
        previous: Annotated[str | None, Field(description="The question before, if this one follows it up.")] = None,
        beside: Beside = None,
    ) -> Hits:
        """Find the k passages that best answer a question, verbatim.

        confidence is firm or doubtful; if it is null, they are only the nearest and do not answer it.
        """
        found = self._atlas.search_and_judge(question, corpora, k, previous, within=within, plan=False)
        reading = query_line(found.queries, has_previous=bool(previous))
        linked = self._atlas.linked(beside) if beside else []
        if beside and set(linked).isdisjoint(corpora):
            raise AtlasError(say("link.not_linked", corpus=corpora[0], other=beside))
        return Hits(
            fragments=[self._hit(one, beside if one.corpus in linked else None) for one in found.fragments],
            notices=found.notices,
            confidence=found.confidence,
            reading=reading.en if reading else "",
        )

    def read(self, corpus: str, ref: str, offset: Offset = 0, beside: Beside = None) -> Page:
        """Read a paragraph, range, section or page by its ref. If next_offset is set, pass it as offset for more.

        paragraphs gives the same text with the ref of each part, to cite it by.
        """
        whole = self._atlas.show(corpus, ref)
        if offset >= len(whole.text):
            raise AtlasError(f"{whole.ref} has only {len(whole.text)} characters. Pass a smaller offset.")
        start = whole.start + offset
        end = min(start + _PAGE_CHARACTERS, whole.end)
        part = self._atlas.quote(corpus, whole.document, start, end, whole.edition)
        return Page(
            **part.model_dump(),
            next_offset=end - whole.start if end < whole.end else None,
            paragraphs=[Paragraph(ref=one.ref, text=one.text) for one in self._atlas.paragraphs(part)],
            beside=self._atlas.parallel(part, beside) if beside else [],
        )

    def parallel(self, corpus: str, ref: str, other: str) -> list[Quote]:
        """Get what a linked translation, or its original, has for the text at a ref. It is empty where unsure."""
        return self.read(corpus, ref, beside=other).beside

    def similar(
        self,
        corpus: str,
        ref: str,
        other: Annotated[str | None, Field(description="The corpus to look in, if not the same.")] = None,
        k: Count = 5,
    ) -> list[Hit]:
        """Find the passages that are closest in meaning to the text at a ref."""
        return [self._hit(one, None) for one in self._atlas.similar(self._atlas.show(corpus, ref), other or corpus, k)]

    def quotations(
        self,
        corpus: str,
        ref: str,
        other: Annotated[str | None, Field(description="The corpus to look in, if not the same.")] = None,
        k: Count = 10,
    ) -> Quotations:
        """Find the places that quote the text at a ref, or that it quotes, the best first. Most passages have none.

        Each quote repeats its source as exact, altered or an echo, which may be chance. Between languages, through is
        the linked copy's wording that was compared. It does not say which book borrowed from which.
        """
        quote, other = self._atlas.show(corpus, ref), other or corpus
        found, notice = self._atlas.quotations(quote, other), self._atlas.quotations_notice(quote, other)
        return Quotations(total=len(found), quotations=found[:k], notices=[notice.en] if notice else [])

    def concordance(
        self,
        term: Annotated[str, Field(description="A word or phrase. OR, AND, NOT, NEAR/5 and a final * combine them.")],
        corpora: Corpora,
        stem: Annotated[bool, Field(description="Count its other endings too.")] = False,
        offset: Offset = 0,
        limit: Annotated[int, Field(ge=0, le=200)] = 20,
        within: Within = None,
    ) -> Lines:
        """Count every occurrence of a word or phrase, and list some with the words around them, in book order.

        related_words has each book's other forms and spellings of it, or its words for a term in another language.
        """
        found = self._atlas.concordance(term, corpora, stem=stem, within=within, offset=offset, limit=limit)
        related = {one.corpus: self._atlas.related_words(term, one.corpus, within=one.within) for one in found.corpora}
        notices = [notice.en for notice in found.notices]
        return Lines(total=found.total, lines=found.lines, related_words=related, notices=notices)

    def check_quotation(self, wording: str, corpora: Corpora, within: Within = None) -> list[WordingReport]:
        """Say for each corpus whether a wording is in it: exact, altered (with the differences) or absent.

        For a wording in another language, probable_source is the text that it translates.
        """
        return self._atlas.check_wording(wording, corpora, within=within)

    def _hit(self, fragment: Fragment, beside: str | None) -> Hit:
        return Hit(**fragment.model_dump(), beside=self._atlas.parallel(fragment, beside) if beside else [])
