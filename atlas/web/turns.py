"""A saved turn on the page. Every page shows it the same way, from what was stored."""

import json
from collections.abc import Sequence
from itertools import groupby

import streamlit as st

from atlas import Comparison, Turn
from atlas.rendering.layout import is_only_marks
from atlas.web.display import language, link_to, scroll_to_last_question, show, show_text, t

_RECEIPT_PANELS = ("window", "corpora", "scores", "mode", "request", "reply", "cost", "not_sent")


def show_turns(turns: Sequence[Turn]) -> None:
    for key, group in groupby(turns, key=lambda turn: turn.comparison or turn.id):
        first, *others = group
        show("turn.question", first)
        if others:
            _show_comparison(Comparison(id=key, turns=[first, *others]))
        else:
            _show_body(first)
        link_to("compare", t("turn.to_compare"), turn=first.id)
    if st.session_state.pop("answer_is_new", False):
        scroll_to_last_question()


def _show_comparison(comparison: Comparison) -> None:
    show("receipt.behaviours", comparison)
    for column, turn in zip(st.columns(len(comparison.turns), gap="medium"), comparison.turns, strict=True):
        with column:
            show_text(turn.receipt.mode.title[language()], "heading")
            _show_body(turn)


def _show_body(turn: Turn) -> None:
    show("turn.notices", turn)
    if not is_only_marks(turn):
        show("turn.answer", turn)
        if turn.fragments:
            show_text(t("turn.fragments"), "heading")
    if turn.fragments:
        show("turn.fragments", turn)
    # Built only when opened: a long conversation would otherwise carry every request to the browser.
    receipt = st.expander(t("turn.receipt"), key=f"receipt-{turn.id}", on_change="rerun")
    if receipt.open:
        with receipt:
            _show_receipt(turn)


def _show_receipt(turn: Turn) -> None:
    for name, panel in zip(_RECEIPT_PANELS, st.tabs([t(f"receipt.{name}") for name in _RECEIPT_PANELS]), strict=True):
        with panel:
            if name != "request":
                show(f"receipt.{name}", turn)
            elif turn.request:
                st.code(
                    json.dumps(turn.request, ensure_ascii=False, indent=2), language=None, wrap_lines=True, height=400
                )
            else:
                show_text(t("receipt.no_call"), "meta")
