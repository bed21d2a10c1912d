"""Decides whose session this is, before any page runs."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from atlas.database import LOCAL_OWNER
from atlas.group import SIGN_IN_FILE, read_group, require_privacy
from atlas.web.display import home_atlas, show_text, t


def identify(corner: DeltaGenerator) -> bool:
    """Set the session's `owner` and `is_administrator`, or ask the visitor to sign in and return False.

    The list of members is read every time, so that taking someone off it acts at once.
    """
    path = home_atlas().home / SIGN_IN_FILE
    # An app that started with sign-in must not fall open if the file goes missing.
    group = read_group(path) if path.exists() or str(path) in st.get_option("secrets.files") else None
    require_privacy(st.get_option("server.address"), group)
    if group is None:
        st.session_state.update(owner=LOCAL_OWNER, is_administrator=True)
        return True

    st.session_state.pop("owner", None)
    if not st.user.get("is_logged_in"):
        st.title("Atlas", anchor=False)
        show_text(t("sign_in.needed"), "lead")
        st.button(t("sign_in.enter"), on_click=st.login, type="primary")
        return False
    email = str(st.user.get("email") or "").lower()
    with corner.popover("", icon=":material/person:", help=t("sign_in.account"), type="tertiary"):
        show_text(email, "meta")
        st.button(t("sign_in.leave"), on_click=st.logout, type="tertiary")
    is_verified = str(st.user.get("email_verified", True)).lower() == "true"
    if not (is_verified and group.admits(email)):
        show_text(t("sign_in.not_a_member" if is_verified else "sign_in.unverified", email=email), "notice")
        return False
    st.session_state.update(owner=email, is_administrator=group.is_administrator(email))
    return True
