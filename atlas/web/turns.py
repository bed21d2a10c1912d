"""A saved turn on the page. Every page shows it the same way, from what was stored."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

import streamlit as st

from atlas import AtlasError, Comparison, Turn
from atlas.rendering.exports import EXPORTS
from atlas.rendering.layout import receipt_panels
from atlas.web.display import language, link_to, scroll_to, shared_atlas, show, show_error, show_text, t

_MORE = 6

AskAgain = Callable[[Turn, bool | None], None]


def show_turns(turns: Sequence[Turn], ask_again: AskAgain | None = None) -> None:
    """With `ask_again`, the last turn offers to be read the other way."""
    for key, group in groupby(turns, key=lambda turn: turn.comparison or turn.id):
        first, *others = group
        show("turn.question", first)
        if ask_again and first is turns[-1] and first.previous and first.receipt.queries:
            follows = not first.receipt.searched_with_previous
            label = t("reading.as_follow_up" if follows else "reading.as_new_subject")
            st.button(
                label,
                key=f"flip-{first.id}",
                on_click=ask_again,
                args=(first, follows),
                icon=":material/swap_horiz:",
                type="tertiary",
            )
        if others:
            _show_comparison(Comparison(id=key, turns=[first, *others]))
        else:
            _show_body(first, with_more=True)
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


def _show_more(turn: Turn) -> None:
    key = f"more-{turn.id}"
    further, has_ended = st.session_state.get(key, ([], False))
    shown, button = st.container(), st.empty()
    if not has_ended and button.button(t("turn.more"), key=f"{key}-button", icon=":material/expand_more:"):
        try:
            found = shared_atlas().more(turn, _MORE, len(further))
            further, has_ended = st.session_state[key] = further + found, len(found) < _MORE
        except AtlasError as error:
            show_error(error)
    with shown:
        if further:
            show(
                "turn.others",
                further,
                turn,
                *(("turn.further", "further") if turn.fragments else ("turn.nearest", "nearest")),
            )
        if has_ended:
            button.empty()
            show_text(t("turn.no_more"), "meta")


def _show_body(turn: Turn, *, with_more: bool = False) -> None:
    show("turn.body", turn)
    if with_more and (turn.fragments or turn.nearest):
        _show_more(turn)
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
