"""The Compare modes page."""

import streamlit as st

from atlas.retrieval.window import MAX_QUESTION_CHARACTERS
from atlas.turn import new_id
from atlas.web.display import shared_atlas, show_text, t
from atlas.web.jobs import running_job, start_job
from atlas.web.selection import installed_corpora, mode_titles, titles
from atlas.web.turns import show_turns


def compare_page() -> None:
    atlas = shared_atlas()
    modes = {mode.name: mode for mode in atlas.modes()[0]}
    saved = atlas.transcript.turn(st.query_params["turn"]) if "turn" in st.query_params else None
    first_mode = saved.mode if saved and saved.mode in modes else "literal"

    st.title(t("compare.title"), anchor=False)
    show_text(t("compare.intro"), "lead")
    if not (installed := installed_corpora(atlas)):
        return
    with st.form("comparison"):
        left, right = st.columns(2)
        question = left.text_input(
            t("compare.question"), saved.question if saved else "", max_chars=MAX_QUESTION_CHARACTERS
        )
        previous = right.text_input(
            t("compare.previous"), (saved.previous or "") if saved else "", max_chars=MAX_QUESTION_CHARACTERS
        )
        left, right = st.columns(2)
        corpora = left.multiselect(
            t("ask.corpora"),
            installed,
            default=[name for name in saved.corpora if name in installed] if saved else list(installed)[:1],
            format_func=titles(installed),
        )
        chosen = right.multiselect(
            t("compare.modes"),
            modes,
            default=[first_mode, "literal" if first_mode == "explain" else "explain"],
            format_func=mode_titles(list(modes.values())),
        )
        same = st.checkbox(t("compare.share"), value=True)
        submitted = st.form_submit_button(t("compare.run"), type="primary")

    if submitted:
        filed = st.query_params["conversation"] = new_id()
        within = {name: parts for name, parts in saved.within.items() if name in corpora} if saved else None
        start_job(
            filed,
            question,
            lambda _: atlas.compare_modes(
                question, corpora, chosen, previous, filed, within=within, same_fragments=same
            ),
        )
    conversation = st.query_params.get("conversation", "")
    if job := running_job(conversation):
        job.follow()
        st.rerun()
    show_turns(atlas.transcript.turns(conversation))
