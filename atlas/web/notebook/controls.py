"""What the page's tabs share: running an action, deleting an entry and paging a list."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from atlas import AtlasError
from atlas.notebook import Notebook
from atlas.web.display import page_of, show_error, show_text, t

_PAGE_SIZE = 20

Entry = TypeVar("Entry")


def act(action: Callable[..., object], *arguments: object) -> None:
    """Redraw the page after it; or else say here why it failed, and leave what was typed."""
    try:
        action(*arguments)
    except AtlasError as error:
        show_error(error)
    else:
        st.rerun()


def entry_row(key: str) -> DeltaGenerator:
    """An entry beside its buttons. notebook.css finds it by the start of its key."""
    return st.container(horizontal=True, vertical_alignment="center", key=f"entry-{key}")


def delete_button(notebook: Notebook, entry_id: str) -> None:
    with st.popover(t("note.delete"), type="tertiary", key=f"delete-{entry_id}"):
        show_text(t("note.warning"), "meta")
        if st.button(t("note.confirm"), type="primary", key=f"confirm-{entry_id}"):
            act(notebook.forget, entry_id)


def one_page(entries: Sequence[Entry], key: str) -> Sequence[Entry]:
    offset = page_of(len(entries), _PAGE_SIZE, f"page-{key}")
    return entries[offset : offset + _PAGE_SIZE]
