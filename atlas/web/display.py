"""How text reaches the page.

Streamlit reads labels, captions and messages as Markdown, and loads any image named there. So text
from a corpus, a user or a model goes only through `show`, whose templates escape it.
"""

import json
import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from atlas import Atlas, AtlasError
from atlas.messages import Language, Localized, say
from atlas.rendering.html import Margins, render
from atlas.rendering.layout import without_flags
from atlas.rendering.markdown import escaped
from atlas.web.state import preferences, visit


@st.cache_resource(show_spinner=False)
def home_atlas() -> Atlas:
    return Atlas()


def shared_atlas() -> Atlas:
    """The corpora that all sessions share, with the transcript and notebooks of this session's owner."""
    return home_atlas().for_owner(st.session_state.owner)


def language() -> Language:
    return preferences().language


def t(key: str, /, **values: object) -> str:
    return say(key, **values)[language()]


def show(macro: str, *arguments: object, margins: Margins | None = None) -> None:
    if html := render(macro, language(), *arguments, margins=margins).strip():
        st.html(html)


def show_text(text: str, style: str = "") -> None:
    show("turn.text", text, style)


def show_error(error: AtlasError | str) -> None:
    show_text(error if isinstance(error, str) else for_a_page(error.localized), "notice failed")


def announce(message: Localized | AtlasError, *, stays: bool = False) -> None:
    """In a banner that is in sight however far the page is scrolled. An error stays until it is clicked."""
    visit().banner = (
        (message.localized, "failed") if isinstance(message, AtlasError) else (message, "told" if stays else "done")
    )


@contextmanager
def announcing_errors() -> Iterator[None]:
    try:
        yield
    except AtlasError as error:
        announce(error)


def for_a_page(message: Localized) -> str:
    return without_flags(message[language()])


def as_label(text: str) -> str:
    """For a widget's label. The invisible joiner stops `--` and `->` from becoming a dash and an arrow."""
    return escaped(re.sub("(?<=[-<>~])(?=[-=>])", "\u2060", text))


def scroll_to(selector: str, *, last: bool = False) -> None:
    """An answer or a quote is read from its top, which may be far down the page."""
    _call("atlasScrollTo", selector, -1 if last else 0)


def arrive(selector: str | None, *, last: bool = False, or_where_left: bool = False) -> None:
    """Scroll there if the address is new. After Back or a reload, the page goes to where it was left instead."""
    if visit().address != (address := (st.context.url, st.query_params.to_dict())):
        visit().address = address
        _call("atlasArrive", selector, -1 if last else 0, or_where_left)


def _call(function: str, *arguments: object) -> None:
    """One of page.js, which the browser may not have run yet. The comment makes each call a new element."""
    call = f"window.{function} ? {function}(...{json.dumps(arguments)}) : setTimeout(call, 50)"
    run_script(f"(function call() {{ {call} }})() // {time.monotonic()}")


def run_script(script: str) -> None:
    with st.container(key=f"script-{hash(script)}"):
        st.html("<script>" + script.replace("</", "<\\/") + "\n</script>", unsafe_allow_javascript=True)


def page_of(total: int, size: int, key: str) -> int:
    """The offset of the page that the user has turned to."""
    pages = math.ceil(total / size)
    return (st.pagination(pages, key=key, persist_state="session") - 1) * size if pages > 1 else 0


def link_to(page: str, label: str, **query: str) -> None:
    st.page_link(st.session_state.pages[page], label=label, query_params=query)
