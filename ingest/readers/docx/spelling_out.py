"""Rewrites a DOCX's XML so that mammoth gives what Word shows."""

from lxml import etree

from ingest.markup import Element
from ingest.readers.docx.numbering import Numbering
from ingest.readers.docx.styles import Styles, attribute

_HEADING_LEVELS = {str(depth): f"Heading{min(depth + 1, 6)}" for depth in range(9)}


def spell_out(story: Element, styles: Styles, numbering: Numbering) -> None:
    """`story` is the body, the footnotes or the endnotes."""
    word = f"{{{etree.QName(story).namespace}}}"
    # Of the two forms in which Word saves a text box, mammoth reads the other.
    etree.strip_elements(story, "{*}Choice")
    etree.strip_tags(story, f"{word}fldSimple", f"{word}dir", f"{word}bdo", "{*}oMathPara")
    for hidden in story.findall(f".//{word}r/{word}rPr/{word}vanish"):
        if attribute(hidden, "val") not in {"0", "false", "off"}:
            hidden.getparent().getparent().clear()
    for equation in story.findall(".//{*}oMath"):
        equation.getparent().replace(
            equation, _run(word, " ".join(symbol.text or "" for symbol in equation.iter("{*}t")))
        )
    for paragraph in story.findall(f".//{word}p"):
        properties = paragraph.find(f"{word}pPr")
        if properties is None or properties.find(f"{word}rPr/{word}del") is not None:
            continue
        list_id, depth = (styles.of(paragraph, f"pPr/numPr/{name}") for name in ("numId", "ilvl"))
        label = numbering.next_label(list_id, int(depth or 0))
        if label and paragraph.find(f".//{word}t") is not None:
            properties.addnext(_run(word, f"{label} "))
        if heading := _HEADING_LEVELS.get(styles.of(paragraph, "pPr/outlineLvl")):
            etree.strip_elements(properties, f"{word}pStyle")
            etree.SubElement(properties, f"{word}pStyle", {f"{word}val": heading})


def _run(word: str, text: str) -> Element:
    run = etree.Element(f"{word}r")
    etree.SubElement(run, f"{word}t").text = text
    return run
