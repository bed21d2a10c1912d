"""Saved turns: finding them again, and auditing them."""

from atlas.transcript.audit import Replay, Verification, differences, verify_turns
from atlas.transcript.store import Conversation, Transcript

__all__ = ["Conversation", "Replay", "Transcript", "Verification", "differences", "verify_turns"]
