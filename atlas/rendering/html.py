"""Renders the macros of `turn.html` and `receipt.html`. Jinja escapes every value."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from atlas.comparison import cited_sentences
from atlas.rendering.layout import marked_runs, place, term_summary, wording_summary
from atlas.wording import Language, say


def render(macro: str, language: Language, *arguments: object) -> str:
    """`macro` is `file.name`, such as `turn.answer`."""
    file, name = macro.split(".")
    return str(getattr(_environment(language).get_template(f"{file}.html").module, name)(*arguments))


@cache
def _environment(language: Language) -> Environment:
    environment = Environment(
        loader=PackageLoader("atlas.rendering"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        language=language,
        t=lambda key, **values: say(key, **values)[language],
        cited_sentences=cited_sentences,
        marked_runs=marked_runs,
        place=place,
        term_summary=term_summary,
        wording_summary=wording_summary,
    )
    return environment
