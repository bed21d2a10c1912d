"""Every form in which turns leave Atlas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from atlas.messages import Language
from atlas.rendering.bibliography import as_bibtex, as_ris
from atlas.rendering.escaping import as_json
from atlas.rendering.html import as_html
from atlas.rendering.markdown import as_markdown
from atlas.rendering.spreadsheet import as_csv
from atlas.turn import Turn

Format = Literal["markdown", "html", "json", "csv", "bibtex", "ris"]


@dataclass(frozen=True, slots=True)
class Export:
    extension: str
    media_type: str
    write: Callable[[Sequence[Turn], Language], str]


EXPORTS: dict[Format, Export] = {
    "markdown": Export("md", "text/markdown", as_markdown),
    "html": Export("html", "text/html", as_html),
    "json": Export("json", "application/json", lambda turns, _: as_json(turns) + "\n"),
    "csv": Export("csv", "text/csv", lambda turns, _: as_csv(turns)),
    "bibtex": Export("bib", "application/x-bibtex", lambda turns, _: as_bibtex(turns)),
    "ris": Export("ris", "application/x-research-info-systems", lambda turns, _: as_ris(turns)),
}
