"""The quotes of some turns as CSV."""

import csv
import io
from collections.abc import Sequence

from atlas.turn import Turn

_QUOTE_COLUMNS = ("corpus", "ref", "text", "title", "section", "document", "start", "end", "edition")
_STARTS_A_FORMULA = tuple("=+-@＝＋－＠\t\r\n")


def as_csv(turns: Sequence[Turn]) -> str:
    file = io.StringIO()
    file.write("\ufeff")  # Without the mark, Excel misreads accents.
    # Every cell is quoted, or a spreadsheet that splits at semicolons could find a formula inside one.
    rows = csv.writer(file, quoting=csv.QUOTE_ALL)
    rows.writerow([*_QUOTE_COLUMNS, "question", "mode", "turn", "confidence"])
    for turn in turns:
        for quote in turn.distinct_quotes():
            cells = [*(getattr(quote, column) for column in _QUOTE_COLUMNS), turn.question, turn.mode, turn.id]
            cells.append(turn.confidence or "")
            rows.writerow(f"'{cell}" if str(cell).startswith(_STARTS_A_FORMULA) else cell for cell in cells)
    return file.getvalue()
