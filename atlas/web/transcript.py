"""The Transcript page."""

from itertools import groupby

import streamlit as st

from atlas.transcript import Conversation, Transcript
from atlas.web.display import link_to, page_of, shared_atlas, show, show_text, t
from atlas.web.turns import offer_exports, show_turns

_PAGE_SIZE = 30


def transcript_page() -> None:
    transcript = shared_atlas().transcript
    wanted = st.query_params.get("conversation")
    if opened := next((found for found in transcript.conversations() if found.id == wanted), None):
        _conversation(transcript, opened)
    else:
        if wanted:
            show_text(t("transcript.unknown"), "notice")
        _index(transcript)


def _index(transcript: Transcript) -> None:
    st.title(t("transcript.title"), anchor=False)
    show_text(t("transcript.intro"), "lead")
    corpora, modes = transcript.filter_values()
    if not modes:
        show_text(t("transcript.empty"), "notice")
        return
    words, by_corpus, by_mode = st.columns([2, 1, 1])
    text = words.text_input(t("transcript.search"), key="words", persist_state="session")
    corpus = by_corpus.selectbox(
        t("receipt.corpus"),
        corpora,
        index=None,
        placeholder=t("transcript.any"),
        key="corpus_filter",
        persist_state="session",
    )
    mode = by_mode.selectbox(
        t("mode.label"), modes, index=None, placeholder=t("transcript.any"), key="mode_filter", persist_state="session"
    )
    found = transcript.conversations(text, corpus=corpus, mode=mode)
    if not found:
        show_text(t("transcript.no_match"), "notice")
    offset = page_of(len(found), _PAGE_SIZE, f"page-{len(found)}")
    shown = found[offset : offset + _PAGE_SIZE]
    for day, conversations in groupby(shown, key=lambda conversation: conversation.updated.astimezone().date()):
        show_text(day.isoformat(), "heading")
        for conversation in conversations:
            with st.container(horizontal=True, vertical_alignment="center"):
                show("turn.conversation", conversation)
                link_to("transcript", t("transcript.open"), conversation=conversation.id)


def _conversation(transcript: Transcript, conversation: Conversation) -> None:
    turns = transcript.turns(conversation.id)
    link_to("transcript", f"← {t('transcript.back')}")
    show_text(conversation.title, "title")
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover(t("transcript.rename")), st.form("rename", border=False):
            title = st.text_input(t("transcript.new_title"), conversation.title)
            renamed = st.form_submit_button(t("transcript.save"))
        offer_exports(turns, "conversation", t("transcript.export"))
        with st.popover(t("transcript.delete")):
            show_text(t("transcript.warning"), "meta")
            deleted = st.button(t("transcript.confirm"), type="primary")
        link_to("ask", t("transcript.continue"), **{"continue": conversation.id})
    if renamed:
        transcript.rename(conversation.id, title)
        st.rerun()
    if deleted:
        transcript.delete(conversation.id)
        st.query_params.clear()
        st.rerun()
    show_turns(turns)
