"""The Streamlit app. Pages lay out what the `Atlas` class returns, and decide nothing."""

from atlas.web.navigation import run

__all__ = ["run"]
