"""Looks a sentence up in the files of `en/` and `es/`."""

import tomllib
from functools import cache
from importlib.resources import files

from modes import Language, Localized


@cache
def catalog(language: Language) -> dict[str, str]:
    """Every template of one language, by `table.key`."""
    return {
        f"{table}.{key}": text
        for file in (files(__package__) / language).iterdir()
        for table, texts in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for key, text in texts.items()
    }


def say(key: str, /, **values: object) -> Localized:
    """The sentence in both languages. A value may itself be `Localized`."""

    def fill(language: Language) -> str:
        chosen = {name: value[language] if isinstance(value, Localized) else value for name, value in values.items()}
        return catalog(language)[key].format(**chosen)

    return Localized(en=fill("en"), es=fill("es"))
