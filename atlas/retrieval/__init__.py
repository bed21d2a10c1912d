"""A window and some corpora to ranked fragments, or to none. Nothing here can reach the transcript."""

from atlas.retrieval.evidence import Evidence, gather_evidence, limitations, search
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.terms import TermReport
from atlas.retrieval.window import Window
from atlas.retrieval.wordings import Verdict, WordingReport, check_wording

__all__ = [
    "Evidence",
    "Fragment",
    "TermReport",
    "Verdict",
    "Window",
    "WordingReport",
    "check_wording",
    "gather_evidence",
    "limitations",
    "search",
]
