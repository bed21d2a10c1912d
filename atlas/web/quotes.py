"""What surrounds any quote on any page: its counterpart or translation, and its buttons."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from atlas import Atlas, AtlasError, Quote
from atlas.dossier import Dossier
from atlas.messages import say
from atlas.rendering.blocks import Beside
from atlas.rendering.html import Margins
from atlas.web import address
from atlas.web.display import announce, announcing_errors, language, shared_atlas, show, t
from atlas.web.state import controlled, preferences, preferred, visit

_TRANSLATED_AT_A_TIME = 4


def current_dossier(atlas: Atlas) -> Dossier:
    return atlas.current_dossier() or atlas.dossier(t("dossier.default_name"))


def mark_of(quote: Quote) -> str:
    """Short enough for an address to list."""
    return f"{zlib.crc32(repr(quote.location).encode()):x}"


def margins(*, translates_all: bool = True, translates: bool = True) -> Margins:
    """Without `translates_all`, only what was asked for by a click is translated, whatever the preference."""
    atlas, into = shared_atlas(), language()
    counterparts: dict[tuple[object, ...], Beside] = {}

    dossier = cache(lambda: current_dossier(atlas))

    @cache
    def kept_in(corpus: str, edition: str, document: str) -> list[Quote]:
        with announcing_errors():  # A page can do without them.
            return dossier().kept_in(corpus, edition, document)
        return []

    def kept(quote: Quote) -> list[Quote]:
        return list(filter(quote.overlaps, kept_in(quote.corpus, quote.edition, quote.document)))

    @cache
    def is_foreign(corpus: str, edition: str) -> bool:
        with suppress(AtlasError):  # The text of a removed corpus may have been deleted.
            return translates and atlas.library.edition(corpus, edition).info.language != into
        return False

    def beside(quote: Quote) -> Beside:
        if (key := quote.location) not in counterparts:
            counterparts[key] = Beside()
            with announcing_errors():
                counterparts[key] = _look_beside(atlas, quote, is_foreign(quote.corpus, quote.edition), translates_all)
        return counterparts[key]

    def can_translate(quote: Quote) -> bool:
        return is_foreign(quote.corpus, quote.edition) and beside(quote) == Beside()

    return Margins(beside, kept, can_translate)


def _look_beside(atlas: Atlas, quote: Quote, is_foreign: bool, translates_all: bool) -> Beside:
    found = atlas.beside(quote, preferences().beside)
    was_clicked = mark_of(quote) in address.read("translated", [])
    if found.counterparts or not is_foreign or not (was_clicked or preferences().translate):
        return found
    translation = atlas.translated(quote, language(), by=_translator(atlas))
    if translation is None and (was_clicked or translates_all):
        visit().to_translate.append((quote, False))
    return Beside(translation=translation)


def _translator(atlas: Atlas) -> str:
    return (preferences().translator if atlas.has_model else None) or atlas.settings.default_translator


def translate_what_is_waiting() -> None:
    """After the page is drawn, so that the originals can be read meanwhile."""
    waiting, visit().to_translate = visit().to_translate[:_TRANSLATED_AT_A_TIME], []
    if not waiting:
        return
    show("turn.banner", t("translation.working"), "working")
    atlas = shared_atlas()
    try:
        for quote, again in waiting:
            atlas.translate(quote, language(), by=_translator(atlas), again=again)
            if not atlas.translated(quote, language(), by=_translator(atlas)):  # Or the page would ask without end.
                raise AtlasError(say("translation.not_saved"))
    except AtlasError as error:
        announce(error)
        failed = {mark_of(quote) for quote, _ in waiting}
        address.write({"translated": [one for one in address.read("translated", []) if one not in failed] or None})
        preferences().translate = False
    st.rerun()


def offer_options() -> None:
    """The preferences that hold for every quote."""
    atlas = shared_atlas()
    if any(corpus.translation_of for corpus in atlas.corpora()):
        st.toggle(t("translation.beside"), **_resent(preferred("beside", preferences().beside)))
    st.toggle(t("translation.all"), **_resent(preferred("translate", preferences().translate)))
    if atlas.has_model:
        labels = {one: t(f"translation.translator_{one}") for one in ("model", "local")}
        st.radio(
            t("translation.by"),
            labels,
            format_func=labels.__getitem__,
            **_resent(preferred("translator", _translator(atlas))),
        )
    by_model = _translator(atlas) == "model"
    show(
        "turn.text",
        t("translation.by_model", model=atlas.settings.model) if by_model else t("translation.by_computer"),
        "meta",
    )
    if names := [one.name for one in atlas.dossiers()]:
        st.selectbox(
            t("dossier.keep_in"), names, **_resent(controlled("dossier", current_dossier(atlas).name, open_dossier))
        )


def _resent(widget: dict[str, Any]) -> dict[str, Any]:
    """The browser makes a menu's widgets when it opens, and knows only the values that the last run set."""
    st.session_state[widget["key"]] = st.session_state[widget["key"]]
    return widget


def open_dossier(name: str) -> None:
    with announcing_errors():
        shared_atlas().dossier(name).open()
    if st.session_state.page == "dossier":
        address.go({"name": name})


def listen_to_buttons() -> None:
    with st.container(key="script-actions"):
        _buttons()(key="buttons", on_pressed_change=_pressed)


@st.cache_resource(show_spinner=False)
def _buttons() -> Callable[..., object]:
    return st.components.v2.component(
        "atlas_buttons", js=(files(__package__) / "actions.js").read_text(encoding="utf-8")
    )


def _pressed() -> None:
    atlas, pressed = shared_atlas(), st.session_state.buttons["pressed"]
    with announcing_errors():
        if pressed["action"] == "undo":
            atlas.dossier(pressed["quote"]["dossier"]).restore(pressed["quote"]["removal"])
            return
        if pressed["action"] == "keep-pair":
            source, quoting = (atlas.quote(**location) for location in pressed["quote"])
            kept = atlas.keep_pair(name := current_dossier(atlas).name, source, quoting)
            announce(say("dossier.was_kept", ref=kept[0].heading, name=name))
            return
        quote = atlas.quote(**pressed["quote"])
        if pressed["action"] == "translate":
            address.write({"translated": [*address.read("translated", []), mark_of(quote)]})
            return
        if pressed["action"] == "translate-again":
            visit().to_translate.append((quote, True))
            return
        if part := pressed["part"]:
            start, end = quote.start + part[0], min(quote.end, quote.start + part[1])
            touched = [one for one in atlas.sentences(quote) if one.start < end and start < one.end] or [quote]
            quote = atlas.quote(quote.corpus, quote.document, touched[0].start, touched[-1].end, quote.edition)
        dossier = current_dossier(atlas)
        announce(say("dossier.was_kept", ref=dossier.add(quote).quote.ref, name=dossier.name))
