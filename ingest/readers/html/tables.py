"""Tables of data, a row a line; and the tables that only lay a page out."""

from collections.abc import Callable, Iterator

from ingest.drafts import CELL_SEPARATOR
from ingest.markup import Element, roles, text_of

_PROSE_CHARACTERS = 600
_WIDEST_SPAN = 50


def holds_data(table: Element) -> bool:
    if "presentation" in roles(table) or table.xpath(".//table | .//h1 | .//h2 | .//h3"):
        return False
    rows = _rows(table)
    cells = [cell for row in rows for cell in row]
    # Text outside any cell is shown by browsers, and would be lost from the rows.
    if table.xpath(".//text()[normalize-space()][not(ancestor::*[self::td or self::th or self::caption])]"):
        return False
    has_prose = any(len(cell.xpath(".//p | .//br")) > 1 and len(text_of(cell)) > _PROSE_CHARACTERS for cell in cells)
    return len(cells) > len(rows) and (table.find(".//th") is not None or not has_prose)


def table_lines(table: Element, read: Callable[[Element], str], skipped: set[Element]) -> Iterator[str]:
    """A cell that spans several leaves the others empty, so that each value stays in its column."""
    covered_until: dict[int, int] = {}
    for number, row in enumerate(_rows(table)):
        texts: list[str] = []
        for cell in row:
            if cell in skipped or cell.getparent() in skipped:
                continue
            while covered_until.get(len(texts), 0) > number:
                texts.append("")
            for extra in range(_span(cell, "colspan")):
                covered_until[len(texts)] = number + _span(cell, "rowspan")
                texts.append("" if extra else read(cell))
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield CELL_SEPARATOR.join(texts)


def _rows(table: Element) -> list[list[Element]]:
    rows: dict[Element, list[Element]] = {}
    for cell in table.iter("td", "th"):
        rows.setdefault(cell.getparent(), []).append(cell)
    return list(rows.values())


def _span(cell: Element, direction: str) -> int:
    stated = cell.get(direction, "")[:4]
    return max(1, min(int(stated), _WIDEST_SPAN)) if stated.isdecimal() else 1
