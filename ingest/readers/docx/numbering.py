"""The numbers that Word prints before paragraphs. They are in no text, and mammoth would count them anew."""

import re

from ingest.markup import Element
from ingest.readers.docx.styles import attribute, value
from ingest.readers.numerals import numeral

_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LONGEST_LABEL = 100


class Numbering:
    def __init__(self, roots: list[Element]) -> None:
        self._lists = {attribute(one, "numId"): one for root in roots for one in root.iterfind("{*}num")}
        self._schemes = {
            attribute(one, "abstractNumId"): one for root in roots for one in root.iterfind("{*}abstractNum")
        }
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, depth: int) -> str:
        """Counts one more paragraph. Lists of one scheme go on from each other unless told to restart."""
        if (instance := self._lists.get(list_id)) is None:
            return ""
        scheme = value(instance, "abstractNumId")
        sources = [source for source in (self._schemes.get(scheme), instance) if source is not None]
        levels = {attribute(level, "ilvl"): level for source in sources for level in source.iter("{*}lvl")}
        if (level := levels.get(str(depth))) is None:
            return ""
        if value(level, "numFmt") == "bullet":
            return "•"
        counts = {above: count for above, count in self._counts.get(scheme, {}).items() if above <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else int(value(level, "start") or 1)
        if (list_id, depth) not in self._begun:
            self._begun.add((list_id, depth))
            for override in instance.iterfind("{*}lvlOverride"):
                if attribute(override, "ilvl") == str(depth) and (start := value(override, "startOverride")):
                    counts[depth] = int(start)
        self._counts[scheme] = counts

        def printed(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            shown = levels.get(str(at), level)
            number = counts.get(at, int(value(shown, "start") or 1))
            return "" if value(shown, "numFmt") == "none" else numeral(number, _STYLES.get(value(shown, "numFmt"), "1"))

        return re.sub(r"%(\d)", printed, value(level, "lvlText")[:_LONGEST_LABEL])
