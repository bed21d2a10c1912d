"""Choosing corpora and their parts, in the same way on every page."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from atlas import Atlas, CorpusInfo
from atlas.api.ingesting import SAMPLES
from atlas.web import ingesting
from atlas.web.address import choose, read
from atlas.web.display import as_label, language, link_to, show_text, t
from atlas.web.state import controlled
from ingest.drafts import SECTION_SEPARATOR
from modes import Mode

Installed = dict[str, CorpusInfo]
_MOST_DOCUMENTS_OFFERED = 300


def installed_corpora(atlas: Atlas) -> Installed:
    """Real books before the samples. With none, the page says where to get one."""
    names = atlas.library.names()
    if set(names) < set(SAMPLES) and ingesting.FIRST_START in ingesting.under_way():
        return {}  # The other is moments away, and a page keeps the corpora that it first showed.
    corpora = sorted(atlas.corpora(), key=lambda corpus: corpus.name.startswith("sample-"))
    if unreadable := set(names) - {corpus.name for corpus in corpora}:
        show_text(t("library.unreadable", names=", ".join(sorted(unreadable))), "notice failed")
    elif not corpora:
        show_text(t("ask.no_corpora"), "notice")
        link_to("library", t("ask.to_library"))
    return {corpus.name: corpus for corpus in corpora}


def titles(installed: Installed) -> Callable[[str], str]:
    return _told_apart({name: corpus.title for name, corpus in installed.items()})


def mode_titles(modes: list[Mode]) -> Callable[[str], str]:
    return _told_apart({mode.name: mode.title[language()] for mode in modes})


def notebook_title(name: str) -> str:
    return t("ask.default_notebook") if name == "default" else name


def _told_apart(titled: dict[str, str]) -> Callable[[str], str]:
    """Each title, with the name where two share it: Streamlit tells options apart by label."""
    uses = Counter(titled.values())
    labels = {name: title if uses[title] == 1 else f"{title} ({name})" for name, title in titled.items()}
    return lambda name: labels.get(name, name)


def choose_corpora(installed: Installed, control: dict[str, Any]) -> list[str]:
    # In a column, Streamlit would keep the titles on one line and hide the later ones.
    return st.multiselect(
        t("ask.corpora"), installed, format_func=titles(installed), placeholder=t("ask.choose"), wrap=True, **control
    )


def parts_in_address(
    atlas: Atlas, corpus: CorpusInfo, default: Sequence[str] = (), *, prefix: str = "", named: bool = False
) -> list[str]:
    name = f"{prefix}within-{corpus.name}"
    control = partial(controlled, name, change=partial(choose, name, list(default)))
    return choose_parts(atlas, corpus, read(name, list(default)), control, named=named)


def choose_parts(
    atlas: Atlas,
    corpus: CorpusInfo,
    chosen: list[str],
    control: Callable[[list[str]], dict[str, Any]],
    *,
    named: bool = False,
) -> list[str]:
    """The manifest's parts, and a short book's documents or sections, are offered. Any range can be typed."""
    offered = {part: part for part in atlas.parts(corpus.name, language())}
    # A part that was chosen in the other language is the same part.
    translated = {
        part: own for other in ("en", "es") for part, own in zip(atlas.parts(corpus.name, other), offered, strict=True)
    }
    chosen = list(dict.fromkeys(translated.get(part, part) for part in chosen))
    if not offered and corpus.documents <= _MOST_DOCUMENTS_OFFERED:
        for entry in atlas.contents(corpus.name):
            if corpus.documents > 1:
                offered[entry.document] = entry.title or entry.document
            elif heading := entry.section.rpartition(SECTION_SEPARATOR)[2]:
                offered[heading] = heading
    return st.multiselect(
        as_label(corpus.title) if named else t("within.label"),
        list(dict.fromkeys([*offered, *chosen])),
        format_func=_told_apart(offered),
        placeholder=t("within.whole"),
        help=t("within.help"),
        accept_new_options=True,
        **control(chosen),
    )
