"""Where in a book something is found."""

from os.path import commonprefix

import streamlit as st

from atlas.concordance import Stretch
from atlas.web.display import t


def plot_dispersion(dispersion: list[Stretch], height: int = 150) -> None:
    import altair as alt  # A second to import, which the other pages should not wait for.

    step = max(1, len(dispersion) // 5)
    rows = [{"n": n, **stretch.model_dump()} for n, stretch in enumerate(dispersion)]
    # A file's name opens each of its references, and would leave no room for the page or the paragraph.
    shared = commonprefix([stretch.ref for stretch in dispersion]).rpartition(" ")[0]  # noqa: RUF071
    # The labels are data, so that no reference is ever part of an expression.
    refs = alt.param(name="refs", value=[stretch.ref.removeprefix(shared) for stretch in dispersion])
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
        alt.Chart(alt.InlineData(rows), height=height)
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
