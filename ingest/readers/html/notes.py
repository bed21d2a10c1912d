"""Finds a page's footnotes, and the marks that call them."""

import re
from dataclasses import dataclass, field

from ingest.markup import Element, roles, text_of

_NOTE = re.compile(r"(foot|end|rear|side|margin)-?notes?", re.IGNORECASE)
_MARK = re.compile(r"[\[(]?(\d{1,4}|[a-z]|[ivx]{1,5}|[*†‡§]{1,3})[\])]?")
_RETURN_ARROW = re.compile("[↑↩⤴^][\ufe0e\ufe0f]?")


@dataclass(slots=True)
class Notes:
    """`marks` says what a link is read as; `labels` gives a note's mark by the note's id."""

    bodies: set[Element] = field(default_factory=set)
    marks: dict[Element, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)


def find_notes(root: Element) -> Notes:
    notes = Notes()
    for link in root.iterfind(".//a[@href]"):
        text = text_of(link)
        if _RETURN_ARROW.fullmatch(text):
            notes.marks[link] = ""
        elif "#" in link.get("href") and (mark := _MARK.fullmatch(text)) and (text[0] == "[" or _is_call(link)):
            # Bare, a number would run into the word before it.
            parent = link.getparent()
            whole = parent if parent.tag == "sup" and _MARK.fullmatch(text_of(parent)) else link
            notes.marks[whole] = f"[{mark[1]}]"
            notes.labels.setdefault(link.get("href").partition("#")[2], notes.marks[whole])
    for element in root.iter():
        is_named = any(
            map(_NOTE.fullmatch, [*roles(element), *element.get("class", "").split(), element.get("id", "")])
        )
        is_called = element.tag in {"li", "aside"} and element.get("id") in notes.labels
        if (is_named or is_called) and element.tag not in {"a", "sup"} and not _MARK.fullmatch(text_of(element)):
            notes.bodies.add(element)
    return notes


def _is_call(link: Element) -> bool:
    is_raised = link.getparent().tag == "sup" or link.find(".//sup") is not None
    return is_raised or "noteref" in roles(link) or bool(re.search("note|fn", link.get("class", ""), re.IGNORECASE))
