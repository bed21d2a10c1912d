"""A handout's quotes as a table, in CSV and in XLSX."""

import csv
import io
from collections.abc import Iterator

from atlas.errors import AtlasError
from atlas.messages import say
from atlas.rendering.escaping import printable
from atlas.rendering.handout import Handout

_QUOTE_COLUMNS = ("corpus", "ref", "text", "title", "section", "document", "start", "end", "edition")
_STARTS_A_FORMULA = tuple("=+-@＝＋－＠\t\r\n")
_WIDTHS = {
    "text": 70,
    "counterpart": 70,
    "note": 45,
    "left": 45,
    "right": 45,
    "question": 35,
    "title": 28,
    "section": 28,
}
_LONGEST_CELL = 32_767


def as_csv(handout: Handout) -> str:
    file = io.StringIO()
    file.write("\ufeff")  # Without the mark, Excel misreads accents.
    # Every cell is quoted, or a spreadsheet that splits at semicolons could find a formula inside one.
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    for row in _table(handout):
        writer.writerow(f"'{cell}" if str(cell).startswith(_STARTS_A_FORMULA) else cell for cell in row)
    return file.getvalue()


def as_xlsx(handout: Handout) -> bytes:
    from xlsxwriter import Workbook  # Only this export needs it.

    file, (columns, *rows) = io.BytesIO(), _table(handout)
    # Whatever a text looks like, it is never made a formula, a link, a number or a time.
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet("Atlas")
        text = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        number, bold = workbook.add_format({"valign": "top"}), workbook.add_format({"bold": True, "bottom": 1})
        for across, column in enumerate(map(str, columns)):
            sheet.set_column(across, across, _WIDTHS.get(column, 14))
            sheet.write_string(0, across, say(f"column.{column}")[handout.language], bold)
        for down, row in enumerate(rows, 1):
            for across, cell in enumerate(row):
                if isinstance(cell, int):
                    sheet.write_number(down, across, cell, number)
                elif len(cell) > _LONGEST_CELL:
                    raise AtlasError(say("export.long_cell", ref=row[1], most=_LONGEST_CELL))
                else:
                    sheet.write_string(down, across, cell, text)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(columns) - 1)
    return file.getvalue()


def _table(handout: Handout) -> Iterator[list[str | int]]:
    """The names of the columns, and then a row for each quote."""
    counterparts = [handout.beside(row.quote).counterparts for row in handout.rows]
    own = list(handout.rows[0].cells) if handout.rows else []
    yield [*_QUOTE_COLUMNS, *own, *(["counterpart_ref", "counterpart"] if any(counterparts) else [])]
    for row, others in zip(handout.rows, counterparts, strict=True):
        cells = [*(getattr(row.quote, column) for column in _QUOTE_COLUMNS), *row.cells.values()]
        if any(counterparts):
            cells += ["; ".join(quote.ref for quote in others), "\n\n".join(quote.text for quote in others)]
        yield [printable(cell) if isinstance(cell, str) else cell for cell in cells]
