"""Rewrites a DOCX's XML so that mammoth gives what Word shows."""

from lxml import etree

from ingest.markup import Element
from ingest.readers.docx.numbering import Numbering
from ingest.readers.docx.styles import Styles, attribute

_HEADING_LEVELS = {str(depth): f"Heading{min(depth + 1, 6)}" for depth in range(9)}


def preprocess(story: Element, styles: Styles, numbering: Numbering) -> None:
    """`story` is the body, the footnotes or the endnotes."""
    word = f"{{{etree.QName(story).namespace}}}"
    _keep_one_form(story)
    _lift_text_boxes(story, word)
    _spell_out_breaks(story, word)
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


def _keep_one_form(story: Element) -> None:
    """Word may save a thing twice: in a new form, and in one for older programs."""
    for forms in story.findall(".//{*}AlternateContent"):
        ordered = [*forms.iterfind("{*}Fallback"), *forms.iterfind("{*}Choice")]
        forms[:] = [form for form in ordered if form.find(".//{*}t") is not None][:1] or ordered[:1]
    etree.strip_tags(story, "{*}AlternateContent", "{*}Choice", "{*}Fallback")


def _lift_text_boxes(story: Element, word: str) -> None:
    """Each comes after the paragraph that it is anchored in."""
    for box in reversed(story.findall(f".//{word}txbxContent")):
        anchor = next(box.iterancestors(f"{word}p"), None)
        if anchor is not None and next(box.iterancestors(f"{word}del", f"{word}moveFrom"), None) is None:
            for block in reversed(box):
                anchor.addnext(block)


def _spell_out_breaks(story: Element, word: str) -> None:
    """mammoth passes over these, and the words on either side would run together."""
    for element in story.iter(f"{word}cr", f"{word}ptab"):
        element.tag = f"{word}br" if element.tag == f"{word}cr" else f"{word}tab"
    # As in HTML, the reading that is set above a word is left out.
    etree.strip_elements(story, f"{word}rt", f"{word}rubyPr")
    etree.strip_tags(story, f"{word}ruby", f"{word}rubyBase")


def _run(word: str, text: str) -> Element:
    run = etree.Element(f"{word}r")
    etree.SubElement(run, f"{word}t").text = text
    return run
