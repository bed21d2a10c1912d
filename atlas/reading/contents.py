"""An edition's table of contents."""

from itertools import groupby

from pydantic import BaseModel

from atlas.library import Edition


class ContentsEntry(BaseModel, frozen=True):
    """Where a document or one of its sections opens. `ref` is the reference of its first paragraph."""

    document: str
    title: str
    section: str
    ref: str


def contents(edition: Edition) -> list[ContentsEntry]:
    titles = edition.texts.titles()
    return [
        ContentsEntry(document=document, title=titles[document], section=section, ref=next(places).place.paragraph)
        for (document, section), places in groupby(
            edition.references.places, lambda at: (at.document, at.place.section)
        )
    ]
