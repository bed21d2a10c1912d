"""Reads the built-in modes and a user's own."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from corpora.validation import faults
from modes.schema import Mode

# In the order shown to users: from the closest to the text to the farthest.
BUILT_IN = ("literal", "explain", "define", "map", "compare", "check", "interpret")


class ModeError(Exception):
    """A mode is unknown or its file is wrong."""


def mode_names(user_folder: Path) -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *_user_files(user_folder)]))


def load_mode(name: str, user_folder: Path) -> Mode:
    """Files are read one at a time, so that a broken mode does not take the others with it."""
    own = _user_files(user_folder).get(name)
    if own and name in BUILT_IN:
        raise ModeError(f"{own} has the name of a built-in mode, whose rules are fixed. Rename the file.")
    if not own and name not in BUILT_IN:
        raise ModeError(f"There is no mode named '{name}'. Choose one of: {', '.join(mode_names(user_folder))}.")
    return _read(own or Path(__file__).with_name(f"{name}.toml"))


def _user_files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() == ".toml"}


def _read(path: Path) -> Mode:
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        mode = Mode.model_validate({"name": path.stem, **fields})
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise ModeError(f"{path} cannot be read as a UTF-8 TOML file: {error}.") from error
    except ValidationError as error:
        raise ModeError(f"{path} is not a valid mode. Correct {faults(error)}.") from error
    if mode.name != path.stem:
        raise ModeError(f"{path} is not a valid mode. Correct name: it must be the file's own name, or be left out.")
    return mode
