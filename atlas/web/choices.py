"""What the Ask page's sidebar chooses: corpora, parts, a mode, a planned search and a notebook."""

from dataclasses import dataclass
from functools import partial
from itertools import chain

import streamlit as st

from atlas import Atlas, AtlasError
from atlas.messages import say
from atlas.web.display import announce, for_a_page, show, show_error, show_text, t
from atlas.web.selection import Installed, choose_corpora, choose_parts, mode_titles, notebook_title
from atlas.web.state import controlled, preferences, preferred
from modes import Mode


@dataclass(frozen=True, slots=True)
class Choices:
    """`within` has each corpus with the parts of it to search. `obstacle` is why nothing can be asked yet."""

    within: dict[str, list[str]]
    mode: Mode
    plan: bool
    notebook: str | None
    obstacle: str | None


def choose(atlas: Atlas, installed: Installed) -> Choices:
    within = _choose_within(atlas, installed)
    mode = _choose_mode(atlas)
    # Above the rules, which can run past the bottom of the screen: what is sent must be in sight.
    notebook = _choose_notebook(atlas) if mode.uses_model and atlas.has_model else None
    plan = atlas.has_model and st.toggle(
        t("plan.switch"),
        help=t("plan.help"),
        **controlled(
            "plan",
            preferences().plan.get(mode.name, mode.uses_model or atlas.settings.plan),
            partial(preferences().plan.__setitem__, mode.name),
        ),
    )
    show("turn.rules", mode)
    sent = "with_model" if mode.uses_model and atlas.has_model else "only_plan" if plan else "without_model"
    show_text(t(f"mode.{sent}", model=atlas.settings.model), "meta")
    return Choices(within, mode, plan, notebook, _obstacle(atlas, within, mode))


def preferred_corpora(installed: Installed) -> list[str]:
    """At first, the first two real books. A translation is left out, since it is shown beside its original."""
    chosen = preferences().corpora
    if chosen == [] or (chosen := [name for name in chosen or () if name in installed]):
        return chosen
    originals = [name for name, corpus in installed.items() if not corpus.translation_of] or list(installed)
    return ([name for name in originals if not name.startswith("sample-")] or originals)[:2]


def _choose_within(atlas: Atlas, installed: Installed) -> dict[str, list[str]]:
    # What the sidebar has shown is chosen, so that an ingest which ends meanwhile does not change it.
    preferences().corpora = preferences().corpora or preferred_corpora(installed)
    corpora = choose_corpora(installed, preferred("corpora", preferred_corpora(installed)))
    parts, within = preferences().parts, {}
    with st.expander(t("within.title")):
        for name in corpora:
            control = partial(controlled, f"parts-{name}", change=partial(parts.__setitem__, name))
            within[name] = choose_parts(atlas, installed[name], parts.get(name, []), control, named=True)
    # The panel may be folded, and a limit must not be out of sight.
    if limits := list(chain.from_iterable(within.values())):
        show_text(t("within.active", parts="; ".join(limits)), "meta")
    return within


def _choose_mode(atlas: Atlas) -> Mode:
    usable, faults = atlas.modes()
    modes = {mode.name: mode for mode in usable}
    chosen = preferences().mode if preferences().mode in modes else usable[0].name
    name = st.selectbox(t("mode.label"), modes, format_func=mode_titles(usable), **preferred("mode", chosen))
    for fault in faults:
        show_error(fault)
    return modes[name]


def _choose_notebook(atlas: Atlas) -> str | None:
    try:
        names = [name for name in atlas.notebooks.names(atlas.owner) if atlas.notebook(name).enabled]
    except AtlasError as error:  # Questions can still be asked without one.
        show_error(error)
        return None
    if (gone := preferences().notebook) and gone not in names:
        announce(say("ask.notebook_gone", name=gone), stays=True)
        preferences().notebook = None
    if not names:
        return None
    attached = preferred("notebook", preferences().notebook)
    chosen: str | None = st.selectbox(
        t("ask.notebook"),
        names,
        None,
        notebook_title,
        placeholder=t("ask.no_notebook"),
        help=t("ask.notebook_help"),
        **attached,
    )
    return chosen


def _obstacle(atlas: Atlas, within: dict[str, list[str]], mode: Mode) -> str | None:
    if not within:
        return t("ask.select")
    if len(within) < mode.retrieval.min_corpora:
        return t("mode.needs_corpora", mode=mode.title, count=mode.retrieval.min_corpora)
    try:
        atlas.check_selection(list(within), mode.name, within)
    except AtlasError as error:
        return for_a_page(error.localized)
    return None
