"""Scores the path that turns take, on labelled questions."""

from atlas.evaluation.questions import LabelledQuestion, read_questions
from atlas.evaluation.scoring import Evaluation, evaluate

__all__ = ["Evaluation", "LabelledQuestion", "evaluate", "read_questions"]
