"""Renders the macros in `templates/`. Jinja escapes every value."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from markupsafe import Markup

from atlas.library import Quote
from atlas.messages import Language, say
from atlas.rendering import layout
from atlas.rendering.bibliography import references
from atlas.rendering.blocks import Book, Excerpt, LookBeside, nothing_beside
from atlas.rendering.escaping import printable
from atlas.rendering.handout import Handout
from atlas.rendering.turns import Quotes
from corpora import rights_note

if TYPE_CHECKING:
    from jinja2 import Environment


@dataclass(frozen=True, slots=True)
class Margins:
    """What a page shows around any quote. It is looked up as the page is drawn, and is no part of a saved turn."""

    beside: LookBeside = nothing_beside
    kept: Callable[[Quote], Sequence[Quote]] = lambda _: ()
    can_translate: Callable[[Quote], bool] = lambda _: False


# Macros import one another, and would each have to pass it on.
_margins: ContextVar[Margins] = ContextVar("margins")


def render(macro: str, language: Language, *arguments: object, margins: Margins | None = None) -> str:
    """`macro` is `file.name`, such as `turn.answer`."""
    file, name = macro.split(".")
    _margins.set(margins or Margins())
    return str(getattr(_environment(language, in_app=True).get_template(f"{file}.html").module, name)(*arguments))


def as_html(handout: Handout) -> str:
    """A page that needs no other file, runs no script and links only to itself."""
    _margins.set(Margins(handout.beside))
    template = _environment(handout.language, in_app=False).get_template("export.html")
    return printable(template.render(handout=handout, references=references(handout), styles=Markup(styles())))


@cache
def styles() -> str:
    sheets = sorted((file for file in files(__package__).iterdir() if file.name.endswith(".css")), key=str)
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def address(page: str, **query: object) -> str:
    """Relative, so that it also holds behind a proxy. Empty values are left out."""
    filled = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{'./' if page == 'ask' else page}?{urlencode(filled, doseq=True)}".removesuffix("?")


def _reader_address(quote: Quote) -> str:
    """With its edition, so that a bookmark always opens the same words."""
    return address("read", **quote.location._asdict())


@cache
def _environment(language: Language, *, in_app: bool) -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined  # A question in a terminal never needs it.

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
        location=lambda quote: quote.location._asdict(),
        without_flags=layout.without_flags,
        cut_at=layout.cut_at,
        is_right_to_left=layout.is_right_to_left,
        margins=_margins.get,
        kind_of=lambda block: type(block).__name__,
        quotes=Quotes(language),
        as_passage=lambda quote, title: Excerpt(quote, Book(title), is_passage=True),
        translated_runs=layout.translated_runs,
        figure=lambda value, decimals=0: layout.figure(value, language, decimals),
        file_size=lambda size: layout.file_size(size, language),
        marked_runs=layout.marked_runs,
        place=layout.place,
        rights_note=lambda rights: rights_note(rights, language),
        with_reference=layout.with_reference,
    )
    return environment
