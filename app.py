"""`streamlit run app.py` starts Atlas from a checkout."""

from atlas.web.navigation import run

run()
