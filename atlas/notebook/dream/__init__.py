"""Consolidation and tidying. Each step commits alone and records its own progress, so a run may die anywhere."""

from atlas.notebook.dream.report import DreamReport
from atlas.notebook.dream.run import run_dream
from atlas.notebook.dream.sessions import QuestionsSince

__all__ = ["DreamReport", "QuestionsSince", "run_dream"]
