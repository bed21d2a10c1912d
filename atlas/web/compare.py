"""The Compare modes page."""

from functools import partial

import streamlit as st

from atlas.answering import Controls
from atlas.retrieval.window import MAX_QUESTION_CHARACTERS
from atlas.turn import new_id
from atlas.web import address
from atlas.web.address import in_address
from atlas.web.choices import preferred_corpora
from atlas.web.display import announcing_errors, shared_atlas, show_text, t
from atlas.web.jobs import running_job, start_job
from atlas.web.selection import choose_corpora, installed_corpora, mode_titles, parts_in_address
from atlas.web.turns import show_turns


def compare_page() -> None:
    atlas = shared_atlas()
    modes = {mode.name: mode for mode in atlas.modes()[0]}
    saved = None
    with announcing_errors():  # It may have been deleted since the page was last open.
        saved = atlas.transcript.turn(wanted) if (wanted := address.read("turn", "")) else None

    st.title(t("compare.title"), anchor=False)
    show_text(t("compare.intro"), "lead")
    if not (installed := installed_corpora(atlas)):
        return
    with st.container(key="comparison", border=True):
        left, right = st.columns(2)
        asked = in_address("q", saved.question if saved else "")
        question = left.text_input(t("compare.question"), max_chars=MAX_QUESTION_CHARACTERS, **asked)
        before = in_address("previous", (saved.previous or "") if saved else "")
        previous = right.text_input(t("compare.previous"), max_chars=MAX_QUESTION_CHARACTERS, **before)
        left, right = st.columns(2)
        usual = [name for name in saved.corpora if name in installed] if saved else preferred_corpora(installed)[:1]
        address.pin("corpus", usual)
        with left:
            corpora = choose_corpora(installed, in_address("corpus", usual, installed))
        first = saved.mode if saved and saved.mode in modes else "literal"
        chosen = right.multiselect(
            t("compare.modes"),
            modes,
            format_func=mode_titles(list(modes.values())),
            placeholder=t("ask.choose"),
            wrap=True,
            **in_address("mode", [first, "literal" if first == "explain" else "explain"], modes),
        )
        parts = saved.within if saved else {}
        with address.expander("parts", t("within.title"), is_open=bool(parts)):
            within = {
                name: parts_in_address(atlas, installed[name], parts.get(name, []), named=True) for name in corpora
            }
        same = st.checkbox(t("compare.share"), **in_address("same", True))
        plan = atlas.has_model and st.toggle(t("plan.switch"), help=t("plan.help"), **in_address("plan", False))
        calls = sum(modes[name].uses_model for name in chosen) * atlas.has_model
        cost = t("compare.calls", model=atlas.settings.model, count=calls + plan)
        show_text(
            cost if calls else t("mode.only_plan", model=atlas.settings.model) if plan else t("mode.without_model"),
            "meta",
        )
        filing = partial(address.write, {"conversation": new_id()})
        submitted = st.button(t("compare.run"), type="primary", disabled=not corpora, on_click=filing)

    conversation = address.read("conversation", "")
    if submitted:
        is_unchanged = saved and (question, previous) == (saved.question, saved.previous or "")
        follows = saved.receipt.follows if saved and is_unchanged else None
        comparing = partial(
            atlas.compare_modes, question, corpora, chosen, previous, conversation, within=within, follows=follows
        )

        def work(controls: Controls) -> object:
            return comparing(same_fragments=same, plan=plan, stop=controls.stop, progress=controls.progress)

        start_job(conversation, question, work)
    if job := running_job(conversation):
        job.follow()
        st.rerun()
    show_turns(atlas.transcript.turns(conversation))
