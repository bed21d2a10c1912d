"""The Streamlit app. Pages lay out what the `Atlas` class returns, and decide nothing."""
