"""Cuts an RTF file into braces, control words and bytes of text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<escaped>[\\{}])"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n\0]+)",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Control:
    """A brace, a control word or a control symbol."""

    name: str
    number: int | None = None


def tokens(data: bytes) -> Iterator[Control | bytes]:
    position = 0
    while found := _TOKEN.search(data, position):
        position = found.end()
        if found["word"] == b"bin":
            position += max(0, int(found["number"] or 0))
        elif name := found["word"] or found["symbol"] or found["brace"]:
            # A backslash before a line end is how a Mac ends a paragraph.
            yield Control(
                "par" if name in b"\r\n" else name.decode("latin-1"), int(found["number"]) if found["number"] else None
            )
        else:
            yield bytes.fromhex(found["hex"].decode()) if found["hex"] else found["escaped"] or found["text"]
