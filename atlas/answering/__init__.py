"""Fragments and a mode to checked statements. Nothing here can reach the transcript."""

from atlas.answering.answer import Answer, OnStatement, Status, answer
from atlas.answering.model import Endpoint
from atlas.answering.statements import Statement, Withheld

__all__ = ["Answer", "Endpoint", "OnStatement", "Statement", "Status", "Withheld", "answer"]
