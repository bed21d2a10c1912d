"""The Library page."""

import streamlit as st

from atlas import Atlas, AtlasError, CorpusInfo
from atlas.library import corpus_name
from atlas.web.display import scroll_to, shared_atlas, show, show_error, show_text, t
from atlas.web.ingesting import Ingest
from corpora import catalog

_ENCODINGS = ("utf-8", "cp1252", "utf-16", "mac-roman")


@st.cache_resource(show_spinner=False)
def _ingests() -> dict[str, Ingest]:
    """By corpus and for all sessions, so that progress outlives a reload."""
    return {}


def library_page() -> None:
    atlas, may_change = shared_atlas(), st.session_state.is_administrator
    st.title(t("library.title"), anchor=False)
    installed = {corpus.name: corpus for corpus in atlas.corpora()}
    busy = {name: ingest for name, ingest in list(_ingests().items()) if ingest.is_running}
    if may_change:
        _show_failures()
    if busy:
        _show_progress(busy, set(atlas.library.names()))
    if not installed:
        show_text(t("library.empty" if may_change else "library.empty_for_members"), "notice")
    for corpus in installed.values():
        _show_installed(atlas, corpus, may_change=may_change and corpus.name not in busy)
    if not may_change:
        show_text(t("library.administrators_only"), "meta")
        return
    if offered := {name: manifest for name, manifest in catalog().items() if name not in {*installed, *busy}}:
        show_text(t("library.catalog"), "heading")
    for name, manifest in offered.items():
        with st.container(border=True):
            show("library.offered", name, manifest)
            if st.button(t("library.install"), key=f"install-{name}", type="primary"):
                _start(atlas, name, {})
    _upload_form(atlas, installed, busy)


def _start(atlas: Atlas, name: str, uploads: dict[str, bytes], **options: str | None) -> None:
    _ingests()[name] = Ingest(name, uploads, home=str(atlas.home), **options)
    st.session_state.ingest_is_new = True
    st.rerun()


def _show_failures() -> None:
    for name, ingest in list(_ingests().items()):
        if ingest.error and not ingest.is_running:
            show_error(t("library.failed", name=name, cause=ingest.error))
            if st.button(t("library.dismiss"), key=f"dismiss-{name}", type="tertiary"):
                _ingests().pop(name, None)
                st.rerun()


@st.fragment(run_every=1)
def _show_progress(busy: dict[str, Ingest], installed: set[str]) -> None:
    if not all(ingest.is_running for ingest in busy.values()) or set(shared_atlas().library.names()) != installed:
        st.rerun()
    for name, ingest in busy.items():
        share = min(1, ingest.done / ingest.total) if ingest.total else 0
        stage = t(f"stage.{ingest.stage.lower().replace(' ', '_')}")
        show_text(t("library.working", name=name, stage=stage, share=f"{share:.0%}"), "meta progress")
        st.progress(share)
    if st.session_state.pop("ingest_is_new", False):
        scroll_to("h1")


def _show_installed(atlas: Atlas, corpus: CorpusInfo, *, may_change: bool) -> None:
    is_finished = atlas.library.published(corpus.name).has_vectors
    with st.container(border=True):
        show("library.installed", corpus, atlas.disk_use(corpus.name), is_finished)
        if may_change:
            with st.popover(t("library.remove"), type="tertiary", key=f"remove-{corpus.name}"):
                show_text(t("library.remove_warning", title=corpus.title), "meta")
                if st.button(t("library.remove_confirm"), key=f"confirm-{corpus.name}", type="primary"):
                    atlas.remove(corpus.name)
                    st.rerun()


def _upload_form(atlas: Atlas, installed: dict[str, CorpusInfo], busy: dict[str, Ingest]) -> None:
    from ingest.files import SUFFIXES  # It loads every reader, which the other pages do not need.

    show_text(t("library.own"), "heading")
    with st.form("upload"):
        files = st.file_uploader(
            t("library.files"), [*SUFFIXES, ".toml"], accept_multiple_files=True, help=t("library.files_help")
        )
        name = st.text_input(t("library.name"), placeholder=t("library.name_example"))
        with st.expander(t("library.options")):
            language = st.text_input(t("library.language_label"), placeholder=t("library.language_example"))
            encoding = st.selectbox(
                t("library.encoding"), _ENCODINGS, index=None, placeholder="utf-8", accept_new_options=True
            )
            password = st.text_input(t("library.password"), type="password", autocomplete="off")
            replaces = st.checkbox(t("library.replace"))
        if not st.form_submit_button(t("library.add"), type="primary"):
            return
    if not files or not name.strip():
        raise AtlasError(t("library.incomplete"))
    name = corpus_name("-".join(name.split()))
    uploads = {file.name: file.getvalue() for file in files}
    if name in busy or (name in installed and not replaces):
        raise AtlasError(t("library.taken", name=name))
    if len(uploads) < len(files):
        raise AtlasError(t("library.same_names"))
    _start(atlas, name, uploads, language=language.strip() or None, encoding=encoding, password=password or None)
