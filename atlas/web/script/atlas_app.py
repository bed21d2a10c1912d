"""What `atlas app` runs. Streamlit puts this folder on the import path, so it holds no other module."""

from atlas.web.navigation import run

run()
