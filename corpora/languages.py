"""Atlas's own sentences in its two languages. Every other package words its messages with these."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel, Field, field_validator

Language = Literal["en", "es"]


class Localized(BaseModel, frozen=True, extra="forbid"):
    """One text in both of Atlas's languages."""

    en: str = Field(min_length=1)
    es: str = Field(min_length=1)

    @field_validator("en", "es", mode="before")
    @classmethod
    def _printable(cls, text: object) -> object:
        """A message may quote an argument whose bytes were not text."""
        return text.encode(errors="replace").decode() if isinstance(text, str) else text

    def __getitem__(self, language: Language) -> str:
        return self.es if language == "es" else self.en


class WordedError(Exception):
    """Its text is English, and `localized` is for pages. A plain string is for what only a command can meet."""

    def __init__(self, message: str | Localized) -> None:
        self.localized = message if isinstance(message, Localized) else Localized(en=message, es=message)
        super().__init__(self.localized.en)


@dataclass(frozen=True)
class Messages:
    """The TOML files in a package's `en/` and `es/` folders."""

    package: str

    def templates(self, language: Language) -> dict[str, str]:
        """By `table.key`."""
        return _templates(self.package, language)

    def say(self, key: str, /, **values: object) -> Localized:
        """The sentence in both languages. A value may itself be `Localized`."""

        def fill(language: Language) -> str:
            chosen = {
                name: given[language] if isinstance(given, Localized) else given for name, given in values.items()
            }
            return self.templates(language)[key].format(**chosen)

        return Localized(en=fill("en"), es=fill("es"))


@cache
def _templates(package: str, language: Language) -> dict[str, str]:
    return {
        f"{table}.{key}": text
        for file in (files(package) / language).iterdir()
        if file.name.endswith(".toml") and not file.name.startswith(".")  # A Mac leaves files of its own.
        for table, texts in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for key, text in texts.items()
    }
