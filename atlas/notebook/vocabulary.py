"""The controlled vocabulary of facts and intents."""

import re
import tomllib
from importlib.resources import files

from pydantic import BaseModel

from atlas.messages import Localized


class FactKey(BaseModel, frozen=True):
    type: str
    label: Localized
    meaning: str


class Intent(BaseModel, frozen=True):
    label: Localized
    cue: re.Pattern[str]


class Vocabulary(BaseModel, frozen=True):
    facts: dict[str, FactKey]
    intents: dict[str, Intent]


VOCABULARY = Vocabulary(**tomllib.loads((files(__package__) / "vocabulary.toml").read_text(encoding="utf-8")))
