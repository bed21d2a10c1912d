"""The numbers printed on the pages, which an offprint or a scan does not declare."""

import re
from bisect import bisect
from collections import Counter

from ingest.readers.pdf.lines import PrintedLine

_ROMAN = re.compile(r"\W*([ivxl]+|[IVXL]+)\W*")


def printed_labels(heads: set[PrintedLine], sheets: int) -> list[str]:
    """One a sheet, or none unless half are numbered. A sheet with no number is counted from its neighbours."""
    printed = _printed_numbers(heads)
    if len(printed) < max(2, sheets / 2):
        return []
    roman = {line.page.sheet: found[1] for line in heads if (found := _ROMAN.fullmatch(line.text))}
    numbered, taken = sorted(printed), set(printed.values())
    labels = []
    for sheet in range(1, sheets + 1):
        position = bisect(numbered, sheet)
        nearest = [numbered[max(0, position - 1)], *numbered[position : position + 1]]
        counted = (printed[other] + sheet - other for other in nearest)
        free = next((number for number in counted if number > 0 and number not in taken), None)
        labels.append(str(printed.get(sheet) or roman.get(sheet) or free or f"[sheet {sheet}]"))
    return labels


def _printed_numbers(heads: set[PrintedLine]) -> dict[int, int]:
    """A page's number rises with the sheets around it, as a year or a chapter's does not. A leaf may be missing."""
    found = {
        (line.page.sheet, int(number) - line.page.sheet)
        for line in heads
        for number in re.findall(r"\d{1,5}", line.text)
    }
    agreeing = Counter(offset for _, offset in found)
    in_step = [
        (sheet, offset) for sheet, offset in found if any((sheet + step, offset) in found for step in (-2, -1, 1, 2))
    ]
    # Where a sheet has several, the last stands: that which most sheets agree on.
    in_step.sort(key=lambda pair: (agreeing[pair[1]], -abs(pair[1]), pair[1]))
    return {sheet: sheet + offset for sheet, offset in in_step}
