"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from atlas.messages import Language
from atlas.rendering.exports import Format

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Question = Annotated[str, Argument(help="In Spanish or English.")]
Corpora = Annotated[list[str], Option("--corpus", "-c", help="A corpus to search. Repeat it for several.")]
ModeName = Annotated[str, Option("--mode", "-m", help="`atlas modes` lists them.")]
Previous = Annotated[str | None, Option(help="The one earlier question.")]
Follows = Annotated[
    bool | None, Option("--follows/--new-subject", help="Whether it follows up --previous. Atlas guesses if left out.")
]
Plan = Annotated[
    bool | None, Option("--plan/--no-plan", help="Have the model plan the search. ATLAS_PLAN decides if left out.")
]
Conversation = Annotated[str | None, Option(help="Where the turn is filed. It adds no context.")]
Parts = Annotated[
    list[str] | None,
    Option("--within", help="Only this part: 120-196, Workbook, or NAME=PART for one corpus. Repeat it for several."),
]
Notebook = Annotated[
    str | None, Option(metavar="NAME", help="Attach a notebook, such as default, as advice to the model.")
]
Beside = Annotated[str | None, Option(metavar="NAME", help="Show each quote's counterpart in this linked corpus.")]
Translate = Annotated[str | None, Option(metavar="LANGUAGE", help="Add a machine's translation, such as into es.")]
Output = Annotated[Path | None, Option("--output", "-o", help="A file or a folder to write to.")]
ExportLanguage = Annotated[Language, Option(help="Of Atlas's own words.")]
ExportFormat = Annotated[
    Format | None,
    Option("--format", help="csv and xlsx have the quotes; csl-json, bibtex and ris, their sources."),
]


def by_corpus(parts: list[str] | None, corpora: list[str]) -> dict[str, list[str]]:
    within: dict[str, list[str]] = {name: [] for name in corpora}
    for given in parts or ():
        name, is_named, part = given.partition("=")
        for corpus in [name] if is_named else corpora:
            within.setdefault(corpus, []).append(part if is_named else given)
    return within
