"""How text reaches the page.

Streamlit reads labels, captions and messages as Markdown, and loads any image named there. So text
from a corpus, a user or a model goes only through `show`, whose templates escape it.
"""

import json
import math
import re
import time
from typing import cast

import streamlit as st

from atlas import Atlas, AtlasError
from atlas.messages import Language, say
from atlas.rendering.html import render
from atlas.rendering.markdown import escaped


@st.cache_resource(show_spinner=False)
def home_atlas() -> Atlas:
    return Atlas()


def shared_atlas() -> Atlas:
    """The corpora that all sessions share, with the transcript and notebooks of this session's owner."""
    return home_atlas().for_owner(st.session_state.owner)


def browser_language() -> Language:
    return "es" if (st.context.locale or "").startswith("es") else "en"


def language() -> Language:
    return cast(Language, st.session_state.language)


def t(key: str, /, **values: object) -> str:
    return say(key, **values)[language()]


def show(macro: str, *arguments: object) -> None:
    if html := render(macro, language(), *arguments).strip():
        st.html(html)


def show_text(text: str, style: str = "") -> None:
    show("turn.text", text, style)


def show_error(error: AtlasError | str) -> None:
    show_text(error if isinstance(error, str) else error.localized[language()], "notice failed")


def as_label(text: str) -> str:
    """For a widget's label. The invisible joiner stops `--` and `->` from becoming a dash and an arrow."""
    return escaped(re.sub("(?<=[-<>~])(?=[-=>])", "\u2060", text))


def scroll_to(selector: str, *, last: bool = False) -> None:
    """An answer or a quote is read from its top, which may be far down the page."""
    # The comment makes each one a new element, which the browser then runs.
    run_script(f"atlasScrollTo({json.dumps(selector)}, {-1 if last else 0}) // {time.monotonic()}")


def run_script(script: str) -> None:
    with st.container(key=f"script-{hash(script)}"):
        st.html(f"<script>{script}\n</script>", unsafe_allow_javascript=True)


def page_of(total: int, size: int, key: str) -> int:
    """The offset of the page that the user has turned to."""
    pages = math.ceil(total / size)
    return (st.pagination(pages, key=key, persist_state="session") - 1) * size if pages > 1 else 0


def link_to(page: str, label: str, **query: str) -> None:
    st.page_link(st.session_state.pages[page], label=label, query_params=query)
