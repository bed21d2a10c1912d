"""The Library page."""

from collections.abc import Collection
from functools import partial

import streamlit as st

from atlas import Atlas, AtlasError, CorpusInfo
from atlas.api.ingesting import SAMPLES
from atlas.jobs import Job, Stage
from atlas.messages import Localized
from atlas.rendering.layout import file_size
from atlas.web import ingesting
from atlas.web.address import scroll_to
from atlas.web.display import for_a_page, guarded, language, shared_atlas, show, show_text, t
from atlas.web.jobs import stage_of
from atlas.web.selection import Installed, titles
from atlas.web.uploads import start_change, upload_form
from corpora import catalog, catalog_name


def library_page() -> None:
    atlas, may_change = shared_atlas(), st.session_state.is_administrator
    st.title(t("library.title"), anchor=False)
    installed = {corpus.name: corpus for corpus in atlas.corpora()}
    busy = {name: job for name, job in ingesting.under_way().items() if name != ingesting.FIRST_START}
    is_preparing = ingesting.FIRST_START in ingesting.under_way()
    if may_change:
        _show_outcomes()
    if busy:
        _show_progress(busy, set(atlas.library.names()))
    if not (installed or is_preparing):
        show_text(t("library.empty" if may_change else "library.empty_for_members"), "notice")
    for corpus in installed.values():
        is_busy = corpus.name in busy or (is_preparing and corpus.name in SAMPLES)
        _show_installed(atlas, corpus, installed, may_change=may_change and not is_busy)
    if not may_change:
        show_text(t("library.administrators_only"), "meta")
        return
    _show_kept(atlas, {*atlas.library.names(), *busy})
    _show_catalog(installed, {*busy, *(SAMPLES if is_preparing else ())})
    upload_form(installed)


def _show_catalog(installed: Installed, busy: Collection[str]) -> None:
    """A book whose name is one of the user's own corpora is offered under another."""
    present = {catalog_name(corpus.title, corpus.language) for corpus in installed.values()}
    names = {book: f"{book}-2" if book in installed else book for book in catalog() if book not in present}
    if offered := {book: name for book, name in names.items() if name not in {*installed, *busy}}:
        show_text(t("library.catalog"), "heading")
    for book, name in offered.items():
        with st.container(border=True):
            show("library.offered", name, catalog()[book])
            installing = partial(
                start_change, name, partial(ingesting.ingest, shared_atlas(), name, {}, {"book": book})
            )
            st.button(t("library.install"), f"install-{name}", type="primary", on_click=installing)


def _show_outcomes() -> None:
    """Of the changes that have ended with something to say."""
    for name, job in list(ingesting.changes.items()):
        if name == ingesting.FIRST_START or not job.has_ended():
            continue
        told, failure = [], None
        try:
            told = job.result()
        except AtlasError as error:
            failure = error
            outcome = "library.unchanged" if name in shared_atlas().library.names() else "library.failed"
            show_text(t(outcome, name=name, cause=for_a_page(error.localized)), "notice failed")
        except Exception:
            _dismiss(name)  # Or the page could never be drawn again.
            raise
        for message in told:
            show_text(for_a_page(message), "notice")
        if not (told or failure):
            continue
        with st.container(horizontal=True):
            if isinstance(failure, ingesting.PartlyUnreadableError):
                skipping = partial(start_change, name, failure.without_them)
                st.button(t("library.skip"), f"skip-{name}", type="primary", on_click=skipping)
            st.button(t("library.dismiss"), f"dismiss-{name}", type="tertiary", on_click=partial(_dismiss, name))


def _dismiss(name: str) -> None:
    ingesting.changes.pop(name, None)


@st.fragment(run_every=1)
def _show_progress(busy: dict[str, Job[list[Localized]]], installed: set[str]) -> None:
    if any(job.has_ended() for job in busy.values()) or set(shared_atlas().library.names()) != installed:
        st.rerun()
    for name, job in busy.items():
        stage = job.stage or Stage("Reading")
        show_text(t("library.working", name=name, stage=stage_of(stage)), "meta progress")
        st.progress(float(stage.share))
    if st.session_state.pop("change_is_new", False):
        scroll_to("h1")


def _show_installed(atlas: Atlas, corpus: CorpusInfo, installed: Installed, *, may_change: bool) -> None:
    name, title = corpus.name, titles(installed)
    is_finished = atlas.library.published(name).has_vectors
    with st.container(border=True):
        show("library.installed", corpus, atlas.disk_use(name), is_finished, title(corpus.translation_of or ""))
        if not may_change:
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            if not is_finished:
                resuming = partial(start_change, name, partial(ingesting.resume, atlas, name))
                st.button(t("library.resume"), f"resume-{name}", type="primary", on_click=resuming)
            else:
                _offer_linking(atlas, corpus, installed)
            with st.popover(t("library.remove"), type="tertiary", key=f"remove-{name}"):
                show_text(t("library.remove_warning", title=corpus.title), "meta")
                if partners := atlas.linked(name):
                    show_text(t("link.will_go", names=", ".join(map(title, partners))), "meta")
                removing = guarded(atlas.remove, name)
                st.button(t("library.remove_confirm"), f"confirm-{name}", type="primary", on_click=removing)


def _offer_linking(atlas: Atlas, corpus: CorpusInfo, installed: Installed) -> None:
    """A link can be made again, to the same original or to another."""
    name, linked = corpus.name, corpus.translation_of
    if others := [other for other, info in installed.items() if info.language != corpus.language or other == linked]:
        # A translation is about as long as its original.
        likeliest = (
            linked if linked in others else min(others, key=lambda one: abs(installed[one].words - corpus.words))
        )
        with (
            st.popover(t("link.again" if linked else "link.title"), type="tertiary", key=f"link-{name}"),
            st.form(f"linking-{name}", border=False),
        ):
            original = st.selectbox(t("link.choose"), others, others.index(likeliest), titles(installed))
            if st.form_submit_button(t("link.do"), type="primary"):
                start_change(name, partial(ingesting.link, atlas, name, original))
                st.rerun()
    if linked:
        st.button(t("link.undo"), f"unlink-{name}", type="tertiary", on_click=guarded(atlas.unlink, name))


def _show_kept(atlas: Atlas, installed: set[str]) -> None:
    """The text that outlived a removal."""
    for name in sorted(atlas.library.kept().keys() - installed):
        with st.container(border=True):
            show_text(t("library.kept", name=name, size=file_size(atlas.disk_use(name), language())), "meta kept")
            with st.popover(t("library.delete_kept"), type="tertiary", key=f"delete-{name}"):
                show_text(t("library.delete_kept_warning"), "meta")
                deleting = guarded(atlas.remove, name, cited_too=True)
                st.button(t("transcript.confirm"), f"confirm-kept-{name}", type="primary", on_click=deleting)
