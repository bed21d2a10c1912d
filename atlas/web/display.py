"""How text reaches the page.

Streamlit reads labels, captions and messages as Markdown, and loads any image named there. So text
from a corpus, a user or a model goes only through `show`, whose templates escape it.
"""

import time
from typing import cast

import streamlit as st

from atlas import Atlas, CorpusInfo
from atlas.rendering.html import render
from atlas.wording import Language, say

LANGUAGES = {"en": "English", "es": "Español"}


@st.cache_resource(show_spinner=False)
def shared_atlas() -> Atlas:
    return Atlas()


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


def show_error(message: str) -> None:
    show_text(message, "notice failed")


def scroll_to_last_question() -> None:
    """An answer is read from its top, and in a long conversation that is far down the page."""
    script = "setTimeout(() => [...document.querySelectorAll('header.question')].pop()?.scrollIntoView(), 200)"
    # The comment makes each one a new element, which the browser then runs.
    st.html(f"<script>{script} // {time.monotonic()}</script>", unsafe_allow_javascript=True)


def link_to(page: str, label: str, **query: str) -> None:
    st.page_link(st.session_state.pages[page], label=label, query_params=query)


def corpus_label(installed: dict[str, CorpusInfo], name: str) -> str:
    """The title, with the name where two corpora share it: Streamlit tells options apart by label."""
    title = installed[name].title
    return title if sum(corpus.title == title for corpus in installed.values()) == 1 else f"{title} ({name})"
