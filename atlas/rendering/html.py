"""Renders the macros in `templates/`. Jinja escapes every value."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from atlas.comparison import cited_sentences
from atlas.library import Quote
from atlas.messages import Language, say
from atlas.rendering import layout
from atlas.rendering.escaping import as_json, printable
from atlas.turn import Turn


def render(macro: str, language: Language, *arguments: object) -> str:
    """`macro` is `file.name`, such as `turn.answer`."""
    file, name = macro.split(".")
    return str(getattr(_environment(language, in_app=True).get_template(f"{file}.html").module, name)(*arguments))


def as_html(turns: Sequence[Turn], language: Language = "en") -> str:
    """A page that needs no other file, runs no script and links only to itself."""
    template = _environment(language, in_app=False).get_template("export.html")
    return printable(template.render(turns=turns, styles=Markup(styles())))


@cache
def styles() -> str:
    sheets = sorted((file for file in files(__package__).iterdir() if file.name.endswith(".css")), key=str)
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def address(page: str, **query: object) -> str:
    """Relative, so that it also holds behind a proxy. Empty values are left out."""
    filled = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{page}?{urlencode(filled, doseq=True)}"


def _reader_address(quote: Quote) -> str:
    """With its edition, so that a bookmark always opens the same words."""
    return address("read", **quote.model_dump(include={"corpus", "edition", "document", "start", "end"}))


@cache
def _environment(language: Language, *, in_app: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("atlas.rendering"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        language=language,
        in_app=in_app,
        t=lambda key, **values: say(key, **values)[language],
        address=address,
        reader_address=_reader_address,
        as_json=as_json,
        cited_sentences=cited_sentences,
        figure=lambda value, decimals=0: layout.figure(value, language, decimals),
        is_only_marks=layout.is_only_marks,
        marked_runs=layout.marked_runs,
        place=layout.place,
        plan_line=layout.plan_line,
        receipt_panels=layout.receipt_panels,
        speaking_order=layout.speaking_order,
        turn_reading=layout.turn_reading,
        term_summary=layout.term_summary,
        with_reference=layout.with_reference,
        wording_summary=layout.wording_summary,
    )
    return environment
