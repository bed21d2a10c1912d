"""The Compare modes page."""

from functools import partial

import streamlit as st

from atlas.answering import Controls
from atlas.retrieval.window import MAX_QUESTION_CHARACTERS
from atlas.turn import new_id
from atlas.web.choices import preferred_corpora
from atlas.web.display import shared_atlas, show_text, t
from atlas.web.jobs import running_job, start_job
from atlas.web.selection import choose_parts, installed_corpora, mode_titles, titles
from atlas.web.state import controlled, drafted, visit
from atlas.web.turns import show_turns


def compare_page() -> None:
    atlas = shared_atlas()
    modes = {mode.name: mode for mode in atlas.modes()[0]}
    saved = atlas.transcript.turn(st.query_params["turn"]) if "turn" in st.query_params else None
    draft = f"compare-{saved.id if saved else ''}"

    st.title(t("compare.title"), anchor=False)
    show_text(t("compare.intro"), "lead")
    if not (installed := installed_corpora(atlas)):
        return
    with st.container(key="comparison", border=True):
        left, right = st.columns(2)
        asked = drafted(f"{draft}-question", saved.question if saved else "")
        question = left.text_input(t("compare.question"), max_chars=MAX_QUESTION_CHARACTERS, **asked)
        before = drafted(f"{draft}-previous", (saved.previous or "") if saved else "")
        previous = right.text_input(t("compare.previous"), max_chars=MAX_QUESTION_CHARACTERS, **before)
        left, right = st.columns(2)
        usual = [name for name in saved.corpora if name in installed] if saved else preferred_corpora(installed)[:1]
        corpora = left.multiselect(
            t("ask.corpora"),
            installed,
            format_func=titles(installed),
            placeholder=t("ask.choose"),
            **drafted(f"{draft}-corpora", usual, lambda names: set(names) <= installed.keys()),
        )
        first = saved.mode if saved and saved.mode in modes else "literal"
        chosen = right.multiselect(
            t("compare.modes"),
            modes,
            format_func=mode_titles(list(modes.values())),
            placeholder=t("ask.choose"),
            **drafted(
                f"{draft}-modes",
                [first, "literal" if first == "explain" else "explain"],
                lambda names: set(names) <= modes.keys(),
            ),
        )
        parts = visit().drafts.setdefault(f"{draft}-parts", dict(saved.within) if saved else {})
        within = {}
        with st.expander(t("within.title"), expanded=any(map(parts.get, corpora))):
            for name in corpora:
                control = partial(controlled, f"{draft}-parts-{name}", change=partial(parts.__setitem__, name))
                within[name] = choose_parts(atlas, installed[name], parts.get(name, []), control, named=True)
        same = st.checkbox(t("compare.share"), **drafted(f"{draft}-same", True))
        plan = atlas.has_model and st.toggle(t("plan.switch"), help=t("plan.help"), **drafted(f"{draft}-plan", False))
        calls = sum(modes[name].uses_model for name in chosen) * atlas.has_model
        cost = t("compare.calls", model=atlas.settings.model, count=calls + plan)
        show_text(
            cost if calls else t("mode.only_plan", model=atlas.settings.model) if plan else t("mode.without_model"),
            "meta",
        )
        submitted = st.button(t("compare.run"), type="primary", disabled=not corpora)

    if submitted:
        filed = st.query_params["conversation"] = new_id()
        is_unchanged = saved and (question, previous) == (saved.question, saved.previous or "")
        follows = saved.receipt.follows if saved and is_unchanged else None
        comparing = partial(
            atlas.compare_modes, question, corpora, chosen, previous, filed, within=within, follows=follows
        )

        def work(controls: Controls) -> object:
            return comparing(same_fragments=same, plan=plan, stop=controls.stop, progress=controls.progress)

        start_job(filed, question, work)
    conversation = st.query_params.get("conversation", "")
    if job := running_job(conversation):
        job.follow()
        st.rerun()
    show_turns(atlas.transcript.turns(conversation))
