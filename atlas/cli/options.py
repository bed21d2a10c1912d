"""Options that several commands share."""

from typing import Annotated

from typer import Argument, Option

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Question = Annotated[str, Argument(help="In Spanish or English.")]
Corpora = Annotated[list[str], Option("--corpus", "-c", help="A corpus to search. Repeat it for several.")]
ModeName = Annotated[str, Option("--mode", "-m", help="`atlas modes` lists them.")]
Previous = Annotated[str | None, Option(help="The one earlier question.")]
Conversation = Annotated[str | None, Option(help="Where the turn is filed. It adds no context.")]
