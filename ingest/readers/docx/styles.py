"""What a paragraph takes from its style, which mammoth does not follow."""

from collections.abc import Iterator

from ingest.markup import Element

_LONGEST_LINEAGE = 20


def attribute(element: Element, name: str) -> str:
    """In the element's own namespace, since strict DOCX has another."""
    return str(element.get(f"{element.tag.partition('}')[0]}}}{name}", ""))


def value(element: Element, path: str) -> str:
    """The `val` of the descendant at `path`, such as `pPr/pStyle`; empty if there is none."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    return "" if found is None else attribute(found, "val")


class Styles:
    def __init__(self, roots: list[Element]) -> None:
        self._by_id = {attribute(style, "styleId"): style for root in roots for style in root.iterfind("{*}style")}

    def of(self, paragraph: Element, path: str) -> str:
        """The paragraph's own value, or else that of its style or of a style that this is based on."""
        return next(filter(None, (value(source, path) for source in self._lineage(paragraph))), "")

    def _lineage(self, paragraph: Element) -> Iterator[Element]:
        yield paragraph
        name = value(paragraph, "pPr/pStyle")
        for _ in range(_LONGEST_LINEAGE):
            if (style := self._by_id.get(name)) is None:
                return
            yield style
            name = value(style, "basedOn")
