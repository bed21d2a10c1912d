"""The address is the state: it says all that a page shows, so a reload, Back or a bookmark shows it again.

A page draws its widgets `in_address`, and keeps nothing of its own. place.js does the browser's half. It makes the menu
lead to each page's last address, and returns to the turn or paragraph that was on the screen there.
"""

import html
import json
import math
import time
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from atlas.web.state import controlled, preferences, visit, widget_key

Value = TypeVar("Value", str, str | None, bool, int, list[str])
Written = str | bool | int | list[str] | None


def read(name: str, default: Value, among: Collection[str] | None = None) -> Value:
    """As the default's type. Anyone can type an address, so what is not `among` the choices is left out."""
    if not (given := st.query_params.get_all(name)):
        return default
    valid = [one for one in given if one and (among is None or one in among)]
    if isinstance(default, bool):
        return given[-1].lower() == "true"
    if isinstance(default, int):
        return int(given[-1][:9]) if given[-1].isdecimal() else default
    if isinstance(default, list):
        return list(dict.fromkeys(valid))
    return valid[-1] if valid else "" if among is None else default


def write(changes: Mapping[str, Written]) -> None:
    """For a callback. None takes a name out of the address."""
    # A quick second click comes with the address from before the first, so what is still chosen is written again.
    recent = {
        name: written
        for name, (chosen, written) in visit().addressed.items()
        if st.session_state.get(widget_key(name)) == chosen
    }
    _replace({**visit().pinned, **whole(), **recent, **changes})


def go(query: Mapping[str, Written]) -> None:
    """To another address on the same page, which opens as if by a link."""
    visit().addressed.clear()
    visit().has_moved = True
    _replace(query)


def whole(*prefixes: str) -> dict[str, list[str]]:
    """The address, or those of its names that start so."""
    return {name: st.query_params.get_all(name) for name in st.query_params if name.startswith(prefixes or "")}


def pin(name: str, value: Written) -> None:
    """A default that depends on what is installed joins the address at the next change, so that a bookmark holds."""
    visit().pinned[name] = value


def in_address(
    name: str, default: Value, among: Collection[str] | None = None, *, keeps_page: bool = False
) -> dict[str, Any]:
    """A widget's arguments."""
    return controlled(name, read(name, default, among), partial(choose, name, default, keeps_page=keeps_page))


def choose(name: str, default: Written, chosen: Written, *, keeps_page: bool = False) -> None:
    """What a widget does when it changes. A list that is searched or sorted anew starts at its first page."""
    visit().addressed[name] = chosen, None if chosen == default and name not in visit().pinned else chosen
    write({} if keeps_page else {"page": None})


def page_of(total: int, size: int, name: str = "page") -> int:
    """The offset of the page that the user has turned to."""
    if (pages := math.ceil(total / size)) < 2:
        return 0
    turned = controlled(name, min(max(read(name, 1), 1), pages), lambda number: write({name: number}))
    return (st.pagination(pages, **turned) - 1) * size


def tabs(name: str, labels: Mapping[str, str], default: str | None = None) -> tuple[str, DeltaGenerator]:
    """The tab that is open, which is the only one to draw."""
    opened = read(name, default or next(iter(labels)), labels)
    named = {label: one for one, label in labels.items()}
    drawn = st.tabs(list(named), **controlled(name, labels[opened], lambda label: write({name: named[label]})))
    return opened, drawn[list(labels).index(opened)]


def expander(name: str, label: str, *, is_open: bool = False) -> Any:
    """Its `open` says whether what it holds need be drawn."""

    def change(opened: bool) -> None:
        write({name: None if opened == is_open else opened})

    shown = read(name, is_open)
    return st.expander(label, expanded=shown, **controlled(name, shown, change))


def open_at(selector: str, *, last: bool = False) -> None:
    """Where a link to this address leads. It is the top unless the page says so."""
    visit().target = selector, last


def scroll_to(selector: str, *, last: bool = False) -> None:
    """At once, wherever the user was."""
    _tell_the_browser((selector, last), moves=True)


def keep_in_sight(selector: str) -> None:
    """For a callback that moves something. The page scrolls no further than it must."""
    visit().in_sight = selector


def begin_page(path: str) -> None:
    visit().pinned, visit().target = {}, None
    if st.session_state.get("page") != path:
        st.session_state.page, visit().addressed, visit().given = path, {}, set()


def end_page() -> None:
    _tell_the_browser(visit().target, moves=visit().has_moved)
    visit().has_moved, visit().in_sight = False, None


def _replace(query: Mapping[str, Written]) -> None:
    """In one step, which is one press of Back."""
    st.query_params.from_dict(
        {
            name: (value or "") if isinstance(value, list | str) else json.dumps(value)
            for name, value in query.items()
            if value is not None
        }
    )


def _tell_the_browser(target: tuple[str, bool] | None, *, moves: bool) -> None:
    """place.js watches for this element. The moment makes each one new."""
    drawn = {
        "query": [[name, value] for name, values in whole().items() for value in values],
        "page": st.session_state.page,
        "whose": preferences().whose,
        "language": preferences().language,
        "target": target,
        "moves": moves,
        "inSight": visit().in_sight,
        "moment": time.monotonic(),
    }
    st.html(f'<span hidden data-drawn="{html.escape(json.dumps(drawn))}"></span>')
