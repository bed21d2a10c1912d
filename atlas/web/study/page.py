"""What to study, and in which books. The address holds all of it, so a study can be bookmarked."""

from functools import partial

import streamlit as st

from atlas import AtlasError
from atlas.studies.persons import LONGEST_NAME
from atlas.studies.subjects import LONGEST_SUBJECT
from atlas.web import address
from atlas.web.address import in_address
from atlas.web.choices import preferred_corpora
from atlas.web.display import shared_atlas, show_error, show_text, t
from atlas.web.selection import Installed, choose_corpora, installed_corpora, parts_in_address, titles
from atlas.web.state import controlled
from atlas.web.study.person import show_person
from atlas.web.study.subject import show_subject

_SIZES = ("20", "40", "60", "100")


def study_page() -> None:
    atlas, query = shared_atlas(), st.query_params
    st.title(t("study.title"), anchor=False)
    if not (installed := installed_corpora(atlas)):
        return
    corpora = address.read("corpus", [], installed) or preferred_corpora(installed) or list(installed)[:1]
    address.pin("corpus", corpora)

    def study(kind: str, text: str) -> None:
        address.go({kind: text, "corpus": corpora, **address.whole("within-", "size")})

    kinds = {"subject": t("study.subject"), "name": t("study.person")}
    kind = "name" if "name" in query else "subject"
    switch = controlled("study-kind", kind, partial(study, text=""))
    st.segmented_control(
        t("study.kind"), kinds, required=True, format_func=kinds.__getitem__, label_visibility="collapsed", **switch
    )
    left, right = st.columns(2)
    typed = left.text_input(
        t("study.subject_label" if kind == "subject" else "trace.name_label"),
        placeholder=t("study.subject_example" if kind == "subject" else "trace.name_example"),
        max_chars=LONGEST_SUBJECT if kind == "subject" else LONGEST_NAME,
        **controlled(f"study-{kind}", query.get(kind, ""), partial(study, kind)),
    ).strip()
    with right:
        chosen = _choose_studied(installed, corpora, is_one=kind == "name")
    with address.expander("options", t("study.options")):
        within = {name: parts_in_address(atlas, installed[name], named=True) for name in chosen}
        if kind == "subject":
            st.segmented_control(t("study.size_label"), _SIZES, required=True, **in_address("size", "40", _SIZES))
    if limits := [part for own in within.values() for part in own]:
        show_text(t("within.active", parts="; ".join(limits)), "meta")
    try:
        if not (typed and chosen):
            show_text(t("ask.select" if typed else "study.intro" if kind == "subject" else "trace.intro"), "notice")
        elif kind == "subject":
            show_subject(
                typed, {name: installed[name] for name in chosen}, within, int(address.read("size", "40", _SIZES))
            )
        else:
            show_person(typed, installed[chosen[0]], within[chosen[0]])
    except AtlasError as error:
        show_error(error)


def _choose_studied(installed: Installed, usual: list[str], *, is_one: bool) -> list[str]:
    if is_one:
        one = controlled("studied", usual[0], lambda name: address.write({"corpus": name, "page": None}))
        return [st.selectbox(t("receipt.corpus"), installed, format_func=titles(installed), **one)]
    return choose_corpora(installed, in_address("corpus", usual, installed))
