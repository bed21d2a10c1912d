"""The pages, and what they share."""

from importlib.resources import files
from typing import get_args

import streamlit as st

from atlas import AtlasError
from atlas.messages import Language
from atlas.rendering.html import styles
from atlas.web.ask import ask_page
from atlas.web.compare import compare_page
from atlas.web.concordance import concordance_page
from atlas.web.display import browser_language, run_script, show_error, t
from atlas.web.library import library_page
from atlas.web.notebook import dream_when_idle, notebook_page
from atlas.web.reader import reader_page
from atlas.web.sign_in import identify
from atlas.web.transcript import transcript_page

# By address, with the catalog's table that has each one's title.
_PAGES = {
    "ask": (ask_page, "ask"),
    "read": (reader_page, "reader"),
    "concordance": (concordance_page, "concordance"),
    "compare": (compare_page, "compare"),
    "transcript": (transcript_page, "transcript"),
    "notebook": (notebook_page, "notebook"),
    "library": (library_page, "library"),
}


def run() -> None:
    st.set_page_config(page_title="Atlas", page_icon="📖", layout="wide")
    st.html(f"<style>{styles()}</style>")
    run_script((files(__package__) / "page.js").read_text(encoding="utf-8"))
    st.session_state.setdefault("language", browser_language())
    st.session_state.pages = {
        path: st.Page(page, title=t(f"{table}.title"), url_path=path, default=path == "ask")
        for path, (page, table) in _PAGES.items()
    }
    page = st.navigation(list(st.session_state.pages.values()), position="top")
    corner = st.container(key="corner", horizontal=True, vertical_alignment="center", gap="small", width="content")
    corner.segmented_control(
        "Language · Idioma",
        get_args(Language),
        format_func=str.upper,
        key="language",
        required=True,
        label_visibility="collapsed",
    )
    try:
        dream_when_idle()
        if identify(corner):
            page.run()
    except AtlasError as error:
        show_error(error)
