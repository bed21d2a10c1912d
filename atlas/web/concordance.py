"""The Concordance page."""

from typing import get_args

import streamlit as st

from atlas import Atlas
from atlas.concordance import Order, Tally
from atlas.concordance.association import SPAN
from atlas.web.display import page_of, shared_atlas, show, show_text, t
from atlas.web.selection import Installed, choose_parts, installed_corpora, titles

_LINES_A_PAGE = 50
# What a word's link keeps of the address: the corpus and its parts.
_SELECTION = ("counted", "within-")


def concordance_page() -> None:
    atlas = shared_atlas()
    st.title(t("concordance.title"), anchor=False)
    if not (installed := installed_corpora(atlas)):
        return
    first, second, third = st.columns(3)
    term = first.text_input(t("concordance.term"), key="term", bind="query-params").strip()
    corpus = second.selectbox(
        t("receipt.corpus"), installed, format_func=titles(installed), key="counted", bind="query-params"
    )
    with third:
        within = choose_parts(atlas, installed[corpus], "within", in_address=True)
    views = {view: t(f"concordance.{view}") for view in ("lines", "collocates", "keywords")}
    with st.container(horizontal=True, vertical_alignment="center"):
        # Keyed by the term, so that following a word's link always leads to its lines.
        view = st.segmented_control(
            t("concordance.view"),
            views,
            default="lines",
            required=True,
            format_func=views.__getitem__,
            key=f"view-{term}",
            label_visibility="collapsed",
        )
        stem = st.toggle(
            t("concordance.stem"),
            help=t("concordance.stem_help"),
            key="stem",
            bind="query-params",
            disabled=view == "keywords",
        )

    if view == "keywords":
        _keywords(atlas, installed, corpus, within)
        return
    if not term:
        show_text(t("concordance.empty"), "notice")
        return
    (tally,) = atlas.concordance(term, [corpus], stem=stem, within=within, limit=0).corpora
    if not tally.total:
        show_text(t("concordance.none_by_stem" if stem else "concordance.none", term=term), "notice")
        return
    show("concordance.tally", tally)
    _plot_dispersion(tally)
    if view == "lines":
        _lines(atlas, term, tally, stem=stem)
    else:
        found = atlas.collocates(term, corpus, stem=stem, within=within)
        headings = [t("concordance.near"), t("concordance.in_all"), "G²"]
        _words(
            t("concordance.collocates_help", span=SPAN),
            headings,
            [(c.word, (c.count, c.frequency, c.log_likelihood)) for c in found],
        )


def _plot_dispersion(tally: Tally) -> None:
    import altair as alt  # A second to import, which the other pages should not wait for.

    step = max(1, len(tally.dispersion) // 5)
    rows = [{"n": n, **stretch.model_dump()} for n, stretch in enumerate(tally.dispersion)]
    # The labels are data, so that no reference is ever part of an expression.
    refs = alt.param(name="refs", value=[stretch.ref for stretch in tally.dispersion])
    axis = alt.Axis(
        values=list(range(0, len(rows), step)),
        labelExpr="refs[datum.value]",
        labelAngle=0,
        labelAlign="left",
        labelLimit=110,
        labelOverlap=True,
        ticks=True,
    )
    chart = (
        alt.Chart(alt.InlineData(rows), height=150)
        .mark_bar(color="#b5703f")
        .encode(
            x=alt.X("n:O", title=t("concordance.dispersion"), axis=axis),
            y=alt.Y("count:Q", title=None, axis=alt.Axis(tickMinStep=1, tickCount=3, format="d")),
            tooltip=[
                alt.Tooltip("ref:N", title=t("concordance.from")),
                alt.Tooltip("count:Q", title=t("concordance.count")),
            ],
        )
        .add_params(refs)
    )
    st.altair_chart(chart)


def _lines(atlas: Atlas, term: str, tally: Tally, *, stem: bool) -> None:
    orders: dict[Order, str] = {order: t(f"concordance.by_{order}") for order in get_args(Order)}
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        sort = st.selectbox(
            t("concordance.sort"),
            orders,
            format_func=orders.__getitem__,
            key="sort",
            width=240,
            persist_state="session",
        )
        offset = page_of(tally.total, _LINES_A_PAGE, f"lines-{term}-{tally.total}-{sort}")
    found = atlas.concordance(
        term, [tally.corpus], stem=stem, within=tally.within, sort=sort, offset=offset, limit=_LINES_A_PAGE
    )
    show("concordance.lines", found.lines)


def _keywords(atlas: Atlas, installed: Installed, corpus: str, within: list[str]) -> None:
    alike = [name for name, info in installed.items() if info.language == installed[corpus].language]
    left, right = st.columns(2)
    against = left.selectbox(t("concordance.against"), sorted(alike, key=corpus.__eq__), format_func=titles(installed))
    with right:
        against_within = choose_parts(atlas, installed[against], "against-within")
    if (against, against_within) == (corpus, within):
        show_text(t("concordance.same"), "notice")
        return
    found = atlas.keywords(corpus, against, within=within, against_within=against_within)
    headings = [t("concordance.here"), t("concordance.there"), "G²", t("concordance.log_ratio")]
    _words(
        t("concordance.keywords_help"),
        headings,
        [(k.word, (k.count, k.other_count, k.log_likelihood, k.log_ratio)) for k in found],
    )


def _words(method: str, headings: list[str], rows: list[tuple[str, tuple[float, ...]]]) -> None:
    show_text(method, "meta")
    if rows:
        selection = {name: st.query_params.get_all(name) for name in st.query_params if name.startswith(_SELECTION)}
        show("concordance.words", headings, rows, selection)
    else:
        show_text(t("concordance.no_words"), "notice")
