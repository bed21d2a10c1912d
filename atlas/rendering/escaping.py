"""Text that no terminal will act on."""

import re

from pydantic_core import to_json

# Overrides and embeddings reorder what is shown around them. The marks that Hebrew and Arabic need are not among them.
_REORDERING = "\u202a-\u202e\u2066-\u2069"
_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f{_REORDERING}]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def as_json(data: object, *, one_line: bool = False) -> str:
    text = to_json(data, indent=None if one_line else 2).decode()
    # JSON may hold these raw, but a terminal or a line reader would act on them.
    return re.sub(f"[\x7f-\x9f\u2028\u2029{_REORDERING}]", lambda found: f"\\u{ord(found[0]):04x}", text)
