"""The Read page. The address says what is shown, so every view can be bookmarked.

`ref`, or `document` with `start` and `end`, selects a text; `at` only opens the book there.
"""

from itertools import groupby

import streamlit as st

from atlas import Atlas, AtlasError, Quote
from atlas.library import WideReferenceError
from atlas.web.display import language, page_of, scroll_to, shared_atlas, show, show_error, show_text, t
from atlas.web.selection import Installed, installed_corpora, titles

_DOCUMENTS_A_PAGE = 700


def reader_page() -> None:
    atlas = shared_atlas()
    installed = installed_corpora(atlas)
    corpus = st.query_params.get("corpus") or next(iter(installed), None)
    if corpus is None:
        return
    published = installed[corpus].edition if corpus in installed else None
    edition = st.query_params.get("edition") if st.query_params.get("edition") != published else None
    book = {"corpus": corpus, "edition": edition}
    _controls(installed, corpus, edition)
    if edition:
        show_text(t("reader.older_edition" if published else "reader.removed", edition=edition), "notice")
    is_selected = "at" not in st.query_params
    try:
        quote = _wanted(atlas, corpus, edition)
    except WideReferenceError as wide:
        show_text(t("reader.wide", ref=wide.first), "notice")
        quote, is_selected = atlas.show(corpus, wide.first, edition), False
    except AtlasError as error:
        show_error(error)
        if edition or not published:
            return
        quote = None
    if quote:
        if notice := atlas.reference_notice(st.query_params.get("ref", "")):
            show_text(notice[language()], "notice")
        _leaf(atlas, installed, quote, book, is_selected=is_selected)
    elif published or edition:
        documents = [list(group) for _, group in groupby(atlas.contents(corpus, edition), lambda entry: entry.document)]
        show_text(t("reader.contents"), "heading")
        offset = page_of(len(documents), _DOCUMENTS_A_PAGE, f"contents-{corpus}")
        show("reader.contents", documents[offset : offset + _DOCUMENTS_A_PAGE], book)
    else:
        show_text(t("reader.no_corpus", corpus=corpus), "notice")
    if st.session_state.get("read_address") != (address := st.query_params.to_dict()):
        st.session_state.read_address = address
        scroll_to(".leaf mark" if quote and is_selected else ".st-key-reader-controls")


def _controls(installed: Installed, corpus: str, edition: str | None) -> None:
    def open_corpus() -> None:
        st.query_params.from_dict({"corpus": st.session_state[f"read-{corpus}"]})
        del st.session_state[f"read-{corpus}"]

    def go_to() -> None:
        if ref := st.session_state.go_to.strip():
            st.query_params.from_dict({"corpus": corpus, "ref": ref} | ({"edition": edition} if edition else {}))
        st.session_state.go_to = ""

    left, right = st.container(key="reader-controls").columns([3, 2])
    index = list(installed).index(corpus) if corpus in installed else None
    left.selectbox(
        t("receipt.corpus"), installed, index, titles(installed), key=f"read-{corpus}", on_change=open_corpus
    )
    right.text_input(t("reader.go_to"), placeholder=t("reader.go_to_example"), key="go_to", on_change=go_to)


def _wanted(atlas: Atlas, corpus: str, edition: str | None) -> Quote | None:
    query = st.query_params
    if ref := query.get("at") or query.get("ref"):
        return atlas.show(corpus, ref, edition)
    if "document" not in query:
        return None
    try:
        return atlas.quote(corpus, query["document"], int(query["start"]), int(query["end"]), edition)
    except (KeyError, ValueError) as error:
        raise AtlasError(t("reader.bad_address")) from error


def _leaf(atlas: Atlas, installed: Installed, quote: Quote, book: dict[str, str | None], *, is_selected: bool) -> None:
    leaf = atlas.around(quote)
    show("reader.turning", leaf, book)
    show("reader.heading", quote)
    above = [paragraph for paragraph in leaf.paragraphs if not is_selected or paragraph.start < quote.end]
    show("reader.paragraphs", above, "", [quote] if is_selected else [], book)
    if is_selected:
        _about(atlas, installed, quote)
        show("reader.paragraphs", leaf.paragraphs[len(above) :], above[-1].section, [], book)
    show("reader.turning", leaf, book)


def _about(atlas: Atlas, installed: Installed, quote: Quote) -> None:
    """What can be done with the selected text, right under it."""
    turns = atlas.transcript.citing(quote)
    views = {"similar": t("reader.similar"), "citing": t("reader.citing", count=len(turns))}
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            show(
                "reader.selection", quote, installed[quote.corpus].title if quote.corpus in installed else quote.corpus
            )
            key = f"about-{quote.corpus}-{quote.document}-{quote.start}"
            view = st.pills(
                t("reader.about"), views, format_func=views.__getitem__, key=key, label_visibility="collapsed"
            )
        if view == "citing":
            show("reader.citing", turns)
        elif view == "similar" and installed:
            index = list(installed).index(quote.corpus) if quote.corpus in installed else 0
            corpus = st.selectbox(t("reader.similar_in"), installed, index, titles(installed))
            try:
                show("reader.similar", atlas.similar(quote, corpus), installed[corpus].title)
            except AtlasError as error:
                show_error(error)
