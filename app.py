"""`streamlit run app.py` starts Atlas from a checkout."""

from atlas.web import run

run()
