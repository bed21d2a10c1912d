"""The Ask page."""

from itertools import chain, zip_longest

import streamlit as st

from atlas import Atlas, AtlasError, CorpusInfo
from atlas.rendering.markdown import escaped
from atlas.retrieval.window import MAX_QUESTION_CHARACTERS, Window
from atlas.turn import new_id
from atlas.web.display import corpus_label, language, shared_atlas, show, show_error, show_text, t
from atlas.web.jobs import running_job, start_job
from atlas.web.turns import show_turns
from modes import Mode

_EXAMPLES = 4


def ask_page() -> None:
    atlas = shared_atlas()
    installed = {corpus.name: corpus for corpus in atlas.corpora()}
    if not installed:
        st.title("Atlas", anchor=False)
        show_text(t("ask.no_corpora"))
        st.code("atlas ingest sample-es\natlas ingest urantia\natlas ingest NAME PATH", language=None)
        return

    conversation = _conversation()
    try:
        job, failure = running_job(conversation), None
    except AtlasError as error:
        job, failure = None, str(error)
    turns = atlas.transcript.turns(conversation)
    with st.sidebar:
        st.button(t("ask.new"), on_click=_open, args=(new_id(),), width="stretch")
        corpora, mode = _selection(atlas, installed)
    obstacle = _obstacle(corpora, mode)

    example = None if turns or job else _welcome([installed[name] for name in corpora], disabled=bool(obstacle))
    show_turns(turns)
    if failure:
        show_error(failure)
    with st.bottom:
        if obstacle:
            show_text(obstacle, "notice")
        _window()
        typed = st.chat_input(
            t("ask.placeholder"), key="question", max_chars=MAX_QUESTION_CHARACTERS, disabled=bool(obstacle or job)
        )

    if job:
        job.follow()
        st.rerun()
    elif question := typed or example:
        window = Window.of(question, st.session_state.previous)
        st.session_state.previous = window.current
        start_job(
            conversation,
            window.current,
            lambda on_statement: atlas.ask(
                window.current, corpora, mode.name, window.previous, conversation, on_statement=on_statement
            ),
        )
        st.rerun()


def _conversation() -> str:
    """Its id is in the address, so a reload finds the turns. The window is only in the session."""
    if wanted := st.query_params.get("continue"):
        del st.query_params["continue"]
        _open(wanted)
    wanted = st.query_params.get("conversation") or st.session_state.get("conversation") or new_id()
    if wanted != st.session_state.get("conversation"):
        _open(wanted)
    if "conversation" not in st.query_params:
        st.query_params["conversation"] = wanted
    return wanted


def _open(conversation: str) -> None:
    st.session_state.conversation = st.query_params["conversation"] = conversation
    _clear_window()


def _clear_window() -> None:
    st.session_state.previous = None


def _selection(atlas: Atlas, installed: dict[str, CorpusInfo]) -> tuple[list[str], Mode]:
    usable, faults = atlas.modes()
    modes = {mode.name: mode for mode in usable}
    shown_in = language()
    corpora = st.multiselect(
        t("ask.corpora"),
        installed,
        default=[name for name in installed if not name.startswith("sample-")][:2] or list(installed)[:2],
        format_func=lambda name: corpus_label(installed, name),
        key="corpora",
        persist_state="session",
    )
    mode = modes[
        st.selectbox(
            t("mode.label"),
            modes,
            format_func=lambda name: modes[name].title[shown_in],
            key="mode",
            persist_state="session",
        )
    ]
    show("turn.rules", mode)
    calls_model = mode.uses_model and atlas.has_model
    show_text(t("mode.with_model", model=atlas.settings.model) if calls_model else t("mode.without_model"), "meta")
    for fault in faults:
        show_error(fault)
    return corpora, mode


def _obstacle(corpora: list[str], mode: Mode) -> str | None:
    if not corpora:
        return t("ask.select")
    if len(corpora) < mode.retrieval.min_corpora:
        return t("mode.needs_corpora", mode=mode.title, count=mode.retrieval.min_corpora)
    return None


def _welcome(corpora: list[CorpusInfo], *, disabled: bool) -> str | None:
    """The example that was clicked, if any."""
    st.title("Atlas", anchor=False)
    show_text(t("ask.welcome"), "lead")
    taking_turns = chain.from_iterable(zip_longest(*(corpus.examples for corpus in corpora)))
    examples = list(dict.fromkeys(filter(None, taking_turns)))[:_EXAMPLES]
    if examples:
        show_text(t("ask.examples"), "meta")
    clicked = [example for example in examples if st.button(escaped(example), disabled=disabled)]
    return clicked[0] if clicked else None


def _window() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show("turn.window", st.session_state.previous)
        st.button(t("window.clear"), on_click=_clear_window, disabled=not st.session_state.previous, type="tertiary")
