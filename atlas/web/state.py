"""Where each thing that the app knows lives.

- The address says what a page shows, as `address.py` describes.
- `Preferences` are choices that outlast a reload. They are kept in a cookie, so each browser has its own.
- A `Visit` lasts until the page is reloaded. The window is there, and nowhere else.

Outside forms, a widget is `controlled`: it shows a value from one of these three, and reports a change back.
"""

import base64
import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, cast

import streamlit as st
from pydantic import BaseModel

from atlas import Quote
from atlas.messages import Language, Localized
from atlas.retrieval import Fragment, Window

_COOKIE, _COOKIE_BYTES = "atlas_preferences", 3800
_YEAR = 365 * 24 * 3600


class Preferences(BaseModel):
    """`whose` stands for the owner. `plan` is by mode, and `reading` is the reader's last address.

    `notebook` is attached to `conversation` alone. `open_notebook` is the one that the Notebook page shows.
    """

    format: Literal[1] = 1
    whose: str = ""
    language: Language
    corpora: list[str] | None = None
    parts: dict[str, list[str]] = {}
    mode: str = "literal"
    plan: dict[str, bool] = {}
    conversation: str | None = None
    notebook: str | None = None
    open_notebook: str = "default"
    beside: bool = True
    translate: bool = False
    translator: str | None = None
    reading: dict[str, str] = {}


@dataclass(slots=True)
class Visit:
    """`window` is that of the last question, and `window_before` what to go back to if that is refused.

    `further` has the passages fetched under each turn, and whether they have ended. `to_translate` waits for the end
    of the script, each with whether it is to be made again. `drafts` are what has no place in an address, such as a
    password. `given` has the keys of the widgets that got their value on this page. The last five are `address.py`'s.
    """

    conversation: str | None = None
    window: Window | None = None
    window_before: Window | None = None
    banner: tuple[Localized, str, dict[str, str] | None] | None = None
    further: dict[str, tuple[list[Fragment], bool]] = field(default_factory=dict)
    to_translate: list[tuple[Quote, bool]] = field(default_factory=list)
    drafts: dict[str, Any] = field(default_factory=dict)
    given: set[str] = field(default_factory=set)
    addressed: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    pinned: dict[str, Any] = field(default_factory=dict)
    target: tuple[str, bool] | None = None
    has_moved: bool = False
    in_sight: str | None = None


def visit() -> Visit:
    return cast(Visit, st.session_state.setdefault("visit", Visit()))


def preferences() -> Preferences:
    if "preferences" not in st.session_state:
        st.session_state.preferences = Preferences(
            language="es" if (st.context.locale or "").startswith("es") else "en"
        )
        with suppress(KeyError, ValueError):  # A first visit, or a cookie that is not ours to read.
            stored = base64.urlsafe_b64decode(st.context.cookies[_COOKIE] + "==")
            st.session_state.preferences = Preferences.model_validate_json(stored)
    return cast(Preferences, st.session_state.preferences)


def claim_preferences(home: Path, owner: str) -> None:
    """Someone else who used this browser leaves nothing but their language."""
    whose = hashlib.sha256(repr((home, owner)).encode()).hexdigest()[:12]
    if preferences().whose != whose:
        st.session_state.preferences = Preferences(whose=whose, language=preferences().language)


def cookie() -> str:
    """As a script sets it. Long lists of parts may not fit, and then last only for the visit."""
    encoded = (
        base64.urlsafe_b64encode(preferences().model_dump_json(exclude=left_out).encode()).decode().rstrip("=")
        for left_out in (set(), {"parts", "reading"}, {"parts", "reading", "corpora"})
    )
    value = next((one for one in encoded if len(one) <= _COOKIE_BYTES), "")
    return f"{_COOKIE}={value}; max-age={_YEAR}; path=/; samesite=lax"


def widget_key(name: str) -> str:
    """Streamlit knows an option by its label, so each language gets a widget of its own."""
    return f"{name}-{preferences().language}"


def controlled(name: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's arguments."""
    key = widget_key(name)
    # The last page's widget of that key still seems to hold the value, but Streamlit does not pass it to this page's.
    if key not in visit().given or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
        visit().given.add(key)
    return {"key": key, "on_change": lambda: change(st.session_state[key])}


def preferred(name: str, value: object) -> dict[str, Any]:
    """For the preference of that name. `value` is the preference, as far as it can be honoured now."""
    # They are looked up late, since a first visit claims them after the language's widget is drawn.
    return controlled(name, value, lambda chosen: setattr(preferences(), name, chosen))
