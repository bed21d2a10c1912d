"""The pages, and what they share."""

from importlib.resources import files

import streamlit as st

from atlas import AtlasError
from atlas.web.ask import ask_page
from atlas.web.compare import compare_page
from atlas.web.display import LANGUAGES, browser_language, show_error, t
from atlas.web.transcript import transcript_page


def run() -> None:
    st.set_page_config(page_title="Atlas", page_icon="📖", layout="wide")
    st.html(f"<style>{(files('atlas.rendering') / 'atlas.css').read_text(encoding='utf-8')}</style>")
    st.session_state.setdefault("language", browser_language())
    pages = {
        "ask": st.Page(ask_page, title=t("ask.title"), url_path="ask", default=True),
        "compare": st.Page(compare_page, title=t("compare.title"), url_path="compare"),
        "transcript": st.Page(transcript_page, title=t("transcript.title"), url_path="transcript"),
    }
    st.session_state.pages = pages
    page = st.navigation(list(pages.values()))
    st.sidebar.segmented_control(
        "Language · Idioma",
        LANGUAGES,
        format_func=LANGUAGES.__getitem__,
        key="language",
        required=True,
        label_visibility="collapsed",
    )
    try:
        page.run()
    except AtlasError as error:
        show_error(str(error))
