"""Scores the real search path on labelled questions."""

from atlas.evaluation.questions import read_questions
from atlas.evaluation.scoring import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate", "read_questions"]
