"""Sign-in for a group: a gate in front of Streamlit, and the page that it shows to a visitor."""

from atlas.web.sign_in.page import identify

__all__ = ["identify"]
