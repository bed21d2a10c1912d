"""File names that mean the same under any locale, and however a system composes their accents."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path


def as_typed(text: str | Path) -> str:
    """Under an ASCII locale Python holds the other bytes of a name or an argument as escapes."""
    return str(text).encode(errors="surrogateescape").decode(errors="replace")


def shown(path: str | Path) -> str:
    return unicodedata.normalize("NFC", as_typed(path))


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises where it may not look)


def on_disk(path: Path) -> Path:
    """`path` as the file system spells it, which a manifest written elsewhere cannot know."""
    if os.path.lexists(path) or path.parent == path:
        return path
    folder = on_disk(path.parent)
    with suppress(OSError):
        for entry in folder.iterdir():
            if shown(entry.name) == shown(path.name):
                return entry
    return folder / path.name
