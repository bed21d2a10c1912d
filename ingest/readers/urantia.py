"""The Urantia Book, from the Foundation's XHTML files: one paper a file."""

import re

from lxml import html

from ingest.drafts import Block, Draft, Line, SourceFile
from ingest.readers.numerals import SUPERSCRIPT


def read_urantia(files: list[SourceFile]) -> list[Draft]:
    return [_read_paper(file) for file in sorted(files, key=lambda file: file.name)]


def _read_paper(file: SourceFile) -> Draft:
    body = html.fromstring(file.data).body
    for editorial_mark in body.xpath(".//a[starts-with(@href, 'TextStandardization')]"):
        editorial_mark.drop_tree()
    name, *_ = (_text(heading) for heading in body.iter("h4"))
    blocks: list[Block] = []
    section = ""
    for element in body.iter("h4", "p"):
        if element.tag == "h4":
            heading = _text(element)
            # The paper's own name and the rows of tildes are set as headings too.
            if heading != name and re.search(r"\w", heading):
                section = heading
            continue
        label, page_of_1955, *_ = element.findall("sup")
        ref = label.text
        # Where the label and the anchor disagree one is misprinted, and the count decides.
        if re.findall(r"\d+", ref) != re.findall(r"\d+", element.find("a").get("id")):
            prefix, _, number = str(blocks[-1].ref).partition(".")
            ref = f"{prefix}.{int(number) + 1}"
        label.drop_tree()
        page_of_1955.drop_tree()
        blocks.append(Block([Line(_text(element))], section, ref))
    return Draft(name, blocks, next((_text(title) for title in body.iter("h3")), name))


def _text(element: html.HtmlElement) -> str:
    for exponent in element.iter("sup"):
        exponent.text = exponent.text.translate(SUPERSCRIPT)
    for line_break in element.iter("br"):
        line_break.tail = f"; {line_break.tail or ''}"
    for capitals in element.find_class("SCaps"):
        capitals.text = capitals.text.upper()
    return " ".join(element.text_content().split())
