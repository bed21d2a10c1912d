"""A saved turn on the page. Every page shows it the same way, from what was stored."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import streamlit as st

from atlas import Comparison, Turn
from atlas.rendering.exports import EXPORTS
from atlas.rendering.layout import receipt_panels
from atlas.web.display import language, link_to, scroll_to, show, show_text, t


def show_turns(turns: Sequence[Turn]) -> None:
    for key, group in groupby(turns, key=lambda turn: turn.comparison or turn.id):
        first, *others = group
        show("turn.question", first)
        if others:
            _show_comparison(Comparison(id=key, turns=[first, *others]))
        else:
            _show_body(first)
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_exports([first, *others], f"turn-{first.id}", t("turn.export"), quiet=True)
            link_to("compare", t("turn.to_compare"), turn=first.id)
    if st.session_state.pop("answer_is_new", False):
        scroll_to("header.question", last=True)


def offer_exports(turns: Sequence[Turn], name: str, label: str, *, quiet: bool = False) -> None:
    menu = st.popover(label, type="tertiary" if quiet else "secondary", key=f"export-{name}")
    for form, export in EXPORTS.items():
        menu.download_button(
            t(f"export.{form}"),
            partial(export.write, turns, language()),
            f"atlas-{name}.{export.extension}",
            export.media_type,
            key=f"export-{name}-{form}",
            on_click="ignore",
            type="tertiary",
        )


def _show_comparison(comparison: Comparison) -> None:
    show("receipt.behaviours", comparison)
    for column, turn in zip(st.columns(len(comparison.turns), gap="medium"), comparison.turns, strict=True):
        with column:
            show_text(turn.receipt.mode.title[language()], "heading")
            _show_body(turn)


def _show_body(turn: Turn) -> None:
    show("turn.body", turn)
    # Built only when opened: a long conversation would otherwise carry every request to the browser.
    receipt = st.expander(t("turn.receipt"), key=f"receipt-{turn.id}", on_change="rerun")
    if receipt.open:
        with receipt:
            _show_receipt(turn)


def _show_receipt(turn: Turn) -> None:
    panels = receipt_panels(turn)
    for name, panel in zip(panels, st.tabs([t(f"receipt.{name}") for name in panels]), strict=True):
        with panel:
            show(f"receipt.{name}", turn)
