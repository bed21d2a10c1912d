"""The Ask page."""

from functools import partial
from itertools import chain, zip_longest

import streamlit as st

from atlas import Atlas, AtlasError, CorpusInfo, Turn
from atlas.retrieval.window import MAX_QUESTION_CHARACTERS, Window
from atlas.turn import new_id
from atlas.web.display import as_label, language, shared_atlas, show, show_error, show_text, t
from atlas.web.jobs import running_job, start_job
from atlas.web.selection import Installed, choose_parts, installed_corpora, mode_titles, titles
from atlas.web.turns import show_turns
from modes import Mode

_EXAMPLES = 4


def ask_page() -> None:
    atlas = shared_atlas()
    if not (installed := installed_corpora(atlas)):
        return

    conversation = _conversation()
    try:
        job, failure = running_job(conversation), None
    except AtlasError as error:
        job, failure = None, error
        # A refused question was never asked, so it leaves the window as it was.
        st.session_state.previous = st.session_state.get("window_before")
    turns = atlas.transcript.turns(conversation)
    if st.session_state.pop("just_opened", False) and turns:
        _select_as_in(turns[-1], installed)
    with st.sidebar:
        st.button(t("ask.new"), on_click=_open, args=(new_id(),), width="stretch")
        within = _choose_corpora(atlas, installed)
        mode = _choose_mode(atlas)
        # Above the rules, which can run past the bottom of the screen: what is attached must be in sight.
        notebook = _choose_notebook(atlas, mode, conversation)
        _show_rules(atlas, mode)
    corpora = list(within)
    obstacle = _obstacle(atlas, within, mode)

    def put(window: Window, follows: bool | None = None) -> None:
        st.session_state.update(previous=window.current, window_before=st.session_state.previous)
        asking = partial(atlas.ask, window.current, corpora, mode.name, window.previous, conversation)
        start_job(
            conversation,
            window.current,
            lambda on_statement: asking(within=within, notebook=notebook, on_statement=on_statement, follows=follows),
        )

    def ask_again(turn: Turn, follows: bool | None) -> None:
        put(Window(turn.question, turn.previous), follows)

    example = None if turns or job else _welcome([installed[name] for name in corpora], disabled=bool(obstacle))
    # Only the window's own turn can be asked again: a reopened conversation must not refill the window.
    is_in_the_window = bool(turns) and turns[-1].question == st.session_state.previous
    show_turns(turns, ask_again if is_in_the_window and not (job or obstacle) else None)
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
        put(Window.of(question, st.session_state.previous))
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
    st.session_state.just_opened = True
    _clear_window()


def _clear_window() -> None:
    st.session_state.update(previous=None, window_before=None)


def _select_as_in(turn: Turn, installed: Installed) -> None:
    """A conversation reopens on its own books. They are on screen, and its window is still empty."""
    if corpora := [name for name in turn.corpora if name in installed]:
        st.session_state.corpora = corpora


def _choose_corpora(atlas: Atlas, installed: Installed) -> dict[str, list[str]]:
    """Each with the parts of it to search."""
    if "corpora" not in st.session_state:
        books = [name for name in installed if not name.startswith("sample-")]
        st.session_state.corpora = (books or list(installed))[:2]
    corpora = st.multiselect(
        t("ask.corpora"),
        installed,
        format_func=titles(installed),
        key="corpora",
        persist_state="session",
    )
    with st.expander(t("within.title")):
        within = {name: choose_parts(atlas, installed[name], "ask-within", named=True) for name in corpora}
    # The panel may be folded, and a limit must not be out of sight.
    if parts := list(chain.from_iterable(within.values())):
        show_text(t("within.active", parts="; ".join(parts)), "meta")
    return within


def _choose_mode(atlas: Atlas) -> Mode:
    usable, faults = atlas.modes()
    modes = {mode.name: mode for mode in usable}
    name = st.selectbox(t("mode.label"), modes, format_func=mode_titles(usable), key="mode", persist_state="session")
    for fault in faults:
        show_error(fault)
    return modes[name]


def _show_rules(atlas: Atlas, mode: Mode) -> None:
    show("turn.rules", mode)
    calls_model = mode.uses_model and atlas.has_model
    show_text(t("mode.with_model", model=atlas.settings.model) if calls_model else t("mode.without_model"), "meta")


def _choose_notebook(atlas: Atlas, mode: Mode, conversation: str) -> str | None:
    """The choice belongs to one conversation, and starts empty in each."""
    if not (mode.uses_model and atlas.has_model):
        return None
    try:
        names = [name for name in atlas.notebooks.names(atlas.owner) if atlas.notebook(name).enabled]
    except AtlasError as error:  # Questions can still be asked without one.
        show_error(error)
        return None
    if not names:
        return None
    return st.selectbox(
        t("ask.notebook"),
        names,
        index=None,
        placeholder=t("ask.no_notebook"),
        help=t("ask.notebook_help"),
        key=f"attached-{conversation}",
        persist_state="session",
    )


def _obstacle(atlas: Atlas, within: dict[str, list[str]], mode: Mode) -> str | None:
    if not within:
        return t("ask.select")
    if len(within) < mode.retrieval.min_corpora:
        return t("mode.needs_corpora", mode=mode.title, count=mode.retrieval.min_corpora)
    try:
        atlas.check_selection(list(within), mode.name, within)
    except AtlasError as error:
        return error.localized[language()]
    return None


def _welcome(corpora: list[CorpusInfo], *, disabled: bool) -> str | None:
    """The example that was clicked, if any."""
    st.title("Atlas", anchor=False)
    show_text(t("ask.welcome"), "lead")
    taking_turns = chain.from_iterable(zip_longest(*(corpus.examples for corpus in corpora)))
    examples = list(dict.fromkeys(filter(None, taking_turns)))[:_EXAMPLES]
    if examples:
        show_text(t("ask.examples"), "meta")
    clicked = [example for example in examples if st.button(as_label(example), disabled=disabled)]
    return clicked[0] if clicked else None


def _window() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show("turn.window", st.session_state.previous)
        st.button(t("window.clear"), on_click=_clear_window, disabled=not st.session_state.previous, type="tertiary")
