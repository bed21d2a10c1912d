"""Choosing corpora and their parts, in the same way on every page."""

from collections import Counter
from collections.abc import Callable

import streamlit as st

from atlas import Atlas, CorpusInfo
from atlas.web.display import as_label, language, link_to, show_text, t
from ingest.drafts import SECTION_SEPARATOR
from modes import Mode

Installed = dict[str, CorpusInfo]
_MOST_DOCUMENTS_OFFERED = 300


def installed_corpora(atlas: Atlas) -> Installed:
    """Real books before the samples. With none, the page says where to get one."""
    names = atlas.library.names()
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


def _told_apart(titled: dict[str, str]) -> Callable[[str], str]:
    """Each title, with the name where two share it: Streamlit tells options apart by label."""
    uses = Counter(titled.values())
    return {name: title if uses[title] == 1 else f"{title} ({name})" for name, title in titled.items()}.__getitem__


def choose_parts(
    atlas: Atlas, corpus: CorpusInfo, key: str, *, named: bool = False, in_address: bool = False
) -> list[str]:
    """The manifest's parts, and a short book's documents or sections, are offered. Any range can be typed."""
    offered = list(corpus.parts)
    if not offered and corpus.documents <= _MOST_DOCUMENTS_OFFERED:
        entries = atlas.contents(corpus.name)
        names = (
            entry.section.rpartition(SECTION_SEPARATOR)[2] if corpus.documents == 1 else entry.document
            for entry in entries
        )
        offered = list(dict.fromkeys(filter(None, names)))
    return st.multiselect(
        as_label(corpus.title) if named else t("within.label"),
        offered,
        placeholder=t("within.whole"),
        help=t("within.help"),
        accept_new_options=True,
        key=f"{key}-{corpus.name}",
        persist_state="session",
        bind="query-params" if in_address else None,
    )
