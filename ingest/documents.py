"""A document: canonical text, and the places in it that can be cited."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Place:
    """A paragraph, or the part of one that lies on a single page.

    `paragraph` is the paragraph's unique reference. `label` is what a quotation from here is
    cited as: that same reference, or in a PDF the printed page. `recognised` says that a machine
    read the text from a scan, so that it may differ from the print.
    """

    start: int
    end: int
    paragraph: str
    label: str
    section: str = ""
    sheet: int | None = None
    recognised: bool = False


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    title: str
    text: str
    places: tuple[Place, ...]

    def paragraphs(self) -> list[Place]:
        """One place for each paragraph, whole even where it runs over a page."""
        whole: list[Place] = []
        for place in self.places:
            if whole and whole[-1].paragraph == place.paragraph:
                whole[-1] = replace(whole[-1], end=place.end, recognised=whole[-1].recognised or place.recognised)
            else:
                whole.append(place)
        return whole
