"""The reader's "Quoted in…" and "Quotes…"."""

import streamlit as st

from atlas import Atlas, AtlasError, Quotation, Quote
from atlas.api.ingesting import SAMPLES
from atlas.jobs import Job
from atlas.web.address import in_address, page_of
from atlas.web.display import language, show, show_text, t
from atlas.web.jobs import waiting
from atlas.web.quotes import margins
from atlas.web.selection import Installed, titles

_PAIRS_A_PAGE = 20


def show_quotations(atlas: Atlas, installed: Installed, quote: Quote, title: str, *, is_quoted: bool) -> None:
    """The words do not say who borrowed them. The two views differ in the book offered first, and in their order."""
    likeliest = _likeliest(atlas, installed, quote, is_quoted=is_quoted)
    chosen = in_address("quoted-in" if is_quoted else "quoted-from", likeliest, installed)
    corpus = st.selectbox(t("reader.similar_in"), installed, format_func=titles(installed), **chosen)
    search = (
        quote.model_dump_json(),
        corpus,
        installed[corpus].edition,
        atlas.linked(corpus) + atlas.linked(quote.corpus),
    )
    job = _searching(atlas, *search)
    for _ in waiting(job, t("quotations.working")):
        pass
    try:
        found = list(job.result())
    except AtlasError:
        _searching.clear(atlas, *search)
        raise
    if not is_quoted:
        found.sort(key=lambda one: one.source.start)
    if notice := atlas.quotations_notice(quote, corpus):
        show_text(notice[language()], "meta")
    offset = page_of(len(found), _PAIRS_A_PAGE)
    named = {name: info.title for name, info in installed.items()} | {quote.corpus: title}
    show(
        "quotations.listed", found[offset : offset + _PAIRS_A_PAGE], named, is_quoted, margins=margins(translates=False)
    )


@st.cache_resource(max_entries=32, show_spinner=False)
def _searching(_atlas: Atlas, quote: str, corpus: str, *depends_on: object) -> Job[list[Quotation]]:
    """Every click draws the page again, and a chapter takes seconds."""
    return Job(lambda progress: _atlas.quotations(Quote.model_validate_json(quote), corpus, progress=progress))


def _likeliest(atlas: Atlas, installed: Installed, quote: Quote, *, is_quoted: bool) -> str:
    """Scripture is what other books quote, and it quotes itself. A linked copy would only repeat the passage."""

    def fit(name: str) -> tuple[bool, ...]:
        is_scripture = bool(atlas.library.published(name).references.scripture.books)
        is_comparable = not atlas.quotations_notice(quote, name)
        is_readable = installed[name].language == language()
        return (
            name not in copies,
            name not in SAMPLES or quote.corpus in SAMPLES,
            is_scripture != is_quoted,
            (name == quote.corpus) == is_scripture,
            is_comparable,
            is_readable,
        )

    copies = atlas.linked(quote.corpus)
    return max(installed, key=fit)
