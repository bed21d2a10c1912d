"""The Read page. The address says what is shown, so every view can be bookmarked.

`ref`, or `document` with `start` and `end`, selects a text; `at` only opens the book there.
"""

import base64
from contextlib import suppress
from functools import partial

import streamlit as st

from atlas import Atlas, AtlasError, Quote
from atlas.errors import PasswordError
from atlas.library import WideReferenceError
from atlas.web import address
from atlas.web.address import in_address, page_of
from atlas.web.display import announce, for_a_page, language, shared_atlas, show, show_error, show_text, t
from atlas.web.quotations import show_quotations
from atlas.web.quotes import margins
from atlas.web.selection import Installed, installed_corpora, titles
from atlas.web.state import controlled, preferences, visit

_DIVISIONS_A_PAGE = 60
_MOST_SHEETS, _MOST_TURNS = 3, 50
_PLACE = {"ref", "at", "document", "start", "end"}


def reader_page() -> None:
    atlas = shared_atlas()
    installed = installed_corpora(atlas)
    if not st.query_params and preferences().reading.get("corpus") in installed:
        address.go(preferences().reading)
    corpus = st.query_params.get("corpus") or next(iter(installed), None)
    if corpus is None:
        return
    published = installed[corpus].edition if corpus in installed else None
    edition = st.query_params.get("edition") if st.query_params.get("edition") != published else None
    _controls(atlas, installed, corpus, edition)
    if not (published or edition):
        show_text(t("reader.no_corpus", corpus=corpus), "notice")
        return
    try:
        atlas.library.edition(corpus, edition or published or "")
    except AtlasError as error:
        show_error(error)
        return
    if edition:
        show_text(t("reader.older_edition" if published else "reader.removed", edition=edition), "notice")
    book, is_selected = {"corpus": corpus, "edition": edition}, "at" not in st.query_params
    try:
        quote = _wanted(atlas, corpus, edition)
    except WideReferenceError as wide:
        if listed := _listed(atlas, corpus, edition):
            show(
                "reader.similar", listed, atlas.library.edition(corpus, listed[0].edition).info.title, margins=margins()
            )
            return
        show_text(t("reader.wide", ref=wide.first), "notice")
        quote, is_selected = atlas.show(corpus, wide.first, edition), False
    except AtlasError as error:
        show_error(error)
        quote = None
    if quote:
        if notice := atlas.reference_notice(st.query_params.get("ref", "")):
            show_text(notice[language()], "notice")
        _page(atlas, installed, quote, book, is_selected=is_selected)
        if not edition:
            preferences().reading = {name: value for name, value in st.query_params.items() if name in _PLACE} | {
                "corpus": corpus
            }
    else:
        _contents(atlas, corpus, edition)
    if quote and is_selected:
        address.open_at(".book-page mark")


def _contents(atlas: Atlas, corpus: str, edition: str | None) -> None:
    show_text(t("reader.contents"), "heading")
    sought = in_address("heading", "")
    label = t("reader.search_headings")
    search = st.text_input(label, placeholder=label, label_visibility="collapsed", max_chars=200, **sought).strip()
    items = atlas.contents(corpus, edition, search=search) if search else atlas.outline(corpus, language(), edition)
    offset = page_of(len(items), _DIVISIONS_A_PAGE)
    page = items[offset : offset + _DIVISIONS_A_PAGE]
    show("study.headings" if search else "reader.contents", page, {"corpus": corpus, "edition": edition})
    if not items:
        show_text(t("reader.no_heading", search=search), "notice")


def _controls(atlas: Atlas, installed: Installed, corpus: str, edition: str | None) -> None:
    def go_to(ref: str) -> None:
        """A wrong reference stays in the field to be corrected, and the page stays as it is."""
        try:
            if ref.strip():
                with suppress(WideReferenceError):
                    atlas.show(corpus, ref.strip(), edition)
                address.go({"corpus": corpus, "ref": ref.strip(), "edition": edition})
        except AtlasError as error:
            announce(error)
            visit().drafts["go-to"] = ref

    left, right = st.container(key="reader-controls").columns([3, 2])
    book = controlled("book", corpus if corpus in installed else None, lambda name: address.go({"corpus": name}))
    left.selectbox(t("receipt.corpus"), installed, format_func=titles(installed), placeholder=t("ask.choose"), **book)
    typed = controlled("go-to", visit().drafts.pop("go-to", ""), go_to)
    right.text_input(t("reader.go_to"), placeholder=t("reader.go_to_example"), **typed)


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


def _listed(atlas: Atlas, corpus: str, edition: str | None) -> list[Quote]:
    """The passages of a reference that lists them, as `Juan 3:16,18` does."""
    with suppress(WideReferenceError):
        if ref := st.query_params.get("ref"):
            return atlas.show_each(corpus, ref, edition)
    return []


def _page(atlas: Atlas, installed: Installed, quote: Quote, book: dict[str, str | None], *, is_selected: bool) -> None:
    page, around = atlas.around(quote), margins()
    title = atlas.library.edition(quote.corpus, quote.edition).info.title
    show("reader.turning", page, book)
    show("reader.heading", quote)
    marks = _listed(atlas, quote.corpus, quote.edition) or [quote]
    above = [paragraph for paragraph in page.paragraphs if not is_selected or paragraph.start < quote.end]
    show("reader.paragraphs", above, "", marks if is_selected else [], book, title, margins=around)
    if is_selected:
        _about(atlas, installed, quote, title)
        show("reader.paragraphs", page.paragraphs[len(above) :], above[-1].section, [], book, title, margins=around)
    show("reader.turning", page, book)


def _about(atlas: Atlas, installed: Installed, quote: Quote, title: str) -> None:
    """What can be done with the selected text, right under it. A quote from a PDF opens on its printed page."""
    views = {"printed": t("reader.printed")} if quote.sheets else {}
    views |= {"quoted": t("quotations.quoted_in"), "quoting": t("quotations.quotes")} if installed else {}
    views |= {"similar": t("reader.similar"), "citing": t("reader.citing", count=atlas.transcript.count_citing(quote))}
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            show("reader.selection", quote, title, margins=margins(translates=False))
            shown = address.read("about", "printed")
            chosen = controlled(
                "about", shown if shown in views else None, lambda one: address.choose("about", None, one or "")
            )
            view = st.pills(
                t("reader.about"), views, format_func=views.__getitem__, label_visibility="collapsed", **chosen
            )
        try:
            if view == "citing":
                show("reader.citing", atlas.transcript.citing(quote, limit=_MOST_TURNS))
            elif view == "printed":
                _printed(atlas, quote)
            elif view in ("quoted", "quoting"):
                show_quotations(atlas, installed, quote, title, is_quoted=view == "quoted")
            elif view == "similar" and installed:
                other = in_address(
                    "in", quote.corpus if quote.corpus in installed else next(iter(installed)), installed
                )
                corpus = st.selectbox(t("reader.similar_in"), installed, format_func=titles(installed), **other)
                show("reader.similar", atlas.similar(quote, corpus), installed[corpus].title, margins=margins())
        except AtlasError as error:
            show_text(for_a_page(error.localized), "notice")


def _printed(atlas: Atlas, quote: Quote) -> None:
    """Atlas stores no password, so that of an encrypted PDF is asked for once in each visit."""
    key = f"password-{quote.corpus}-{quote.document}"
    password = visit().drafts.get(key)
    try:
        for sheet in quote.sheets[:_MOST_SHEETS]:
            image = base64.b64encode(atlas.page_image(quote, sheet, password=password)).decode()
            show("reader.printed_page", image, t("reader.sheet", sheet=sheet))
    except PasswordError:
        show_text(t("reader.wrong_password" if password else "reader.needs_password"), "notice")
        typed = controlled("password", password or "", partial(visit().drafts.__setitem__, key))
        st.text_input(t("reader.password"), type="password", autocomplete="off", **typed)
