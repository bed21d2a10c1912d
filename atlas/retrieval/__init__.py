"""A window and some corpora to ranked fragments, or to none. Nothing here can reach the transcript."""

from atlas.retrieval.evidence import Evidence, continued, gather_evidence, limitations, search
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.judging import Confidence, best_confidence
from atlas.retrieval.plans import Plan
from atlas.retrieval.questions import Query
from atlas.retrieval.ranking import Ranking
from atlas.retrieval.retriever import Retriever
from atlas.retrieval.sources import check_wording
from atlas.retrieval.terms import TermReport
from atlas.retrieval.window import Window
from atlas.retrieval.wordings import Verdict, WordingReport

__all__ = [
    "Confidence",
    "Evidence",
    "Fragment",
    "Plan",
    "Query",
    "Ranking",
    "Retriever",
    "TermReport",
    "Verdict",
    "Window",
    "WordingReport",
    "best_confidence",
    "check_wording",
    "continued",
    "gather_evidence",
    "limitations",
    "search",
]
