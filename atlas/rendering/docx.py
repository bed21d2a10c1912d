"""A handout as a Word document. Everything has a named style, so that one change in Word restyles it all."""

import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor

from atlas.library import Quote
from atlas.messages import say
from atlas.rendering.bibliography import references
from atlas.rendering.escaping import printable
from atlas.rendering.handout import Difference, Handout, Quotation, Text
from atlas.rendering.layout import marked_runs, translated_runs

_BOOK, _PLAIN = "Georgia", "Calibri"
_INK, _ACCENT, _GREY, _RED = "222222", "8A4B2A", "666666", "A93226"
# Font, size, colour, the points after it, and the indent in centimetres.
_PARAGRAPH_STYLES = {
    "Normal": (_PLAIN, 11, _INK, 6, 0),
    "Title": (_BOOK, 22, _INK, 14, 0),
    "Heading 1": (_BOOK, 15, _ACCENT, 6, 0),
    "Heading 2": (_PLAIN, 11, _GREY, 6, 0),
    "Quote": (_BOOK, 11, _INK, 3, 0.6),
    "Reference": (_PLAIN, 9, _ACCENT, 10, 0.6),
    "Statement": (_PLAIN, 11, _INK, 4, 0),
    "Note": (_PLAIN, 10.5, _INK, 12, 0),
    "Warning": (_PLAIN, 10, _RED, 6, 0),
    "Details": (_PLAIN, 9, _GREY, 4, 0),
    "Machine Translation": (_PLAIN, 10, _GREY, 3, 0.6),
    "Bibliography": (_BOOK, 10.5, _INK, 6, 0),
}
_STYLE_OF = {"heading": "Heading 1", "subheading": "Heading 2", "meta": "Details", "notice": "Normal"}
_RUN_STYLES = {"omitted": "Only in Source", "added": "Only in Wording"}


def as_docx(handout: Handout) -> bytes:
    document, language = _styled_document(handout), handout.language
    if handout.kind != "turn":  # A single turn opens with its question.
        _paragraph(document, "Title", [(handout.title, None)])
    for block in handout.blocks:
        if isinstance(block, Text):
            label = [(f"{block.label}: ", "Strong")] if block.label else []
            _paragraph(document, _STYLE_OF.get(block.style, block.style.title()), [*label, (block.text, None)])
        elif isinstance(block, Difference):
            _paragraph(
                document, "Quote", [(f"{change.text} ", _RUN_STYLES.get(change.kind)) for change in block.changes]
            )
            key = [(f"{say(f'wording.{kind}')[language]} ", style) for kind, style in _RUN_STYLES.items()]
            _paragraph(document, "Reference", key)
        else:
            _quotation(document, block, handout)
    if cited := references(handout):
        _paragraph(document, "Heading 1", [(say("export.bibliography")[language], None)])
    for reference in cited:
        _paragraph(document, "Bibliography", [(reference, None)])
    document.save(file := io.BytesIO())
    return file.getvalue()


def _quotation(document: Any, block: Quotation, handout: Handout) -> None:
    beside = handout.beside(block.quote)
    if not (beside.counterparts or beside.translation):
        _quote(document, block.quote, block.book.title, block.marks)
        return
    left, right = document.add_table(1, 2).rows[0].cells
    _quote(left, block.quote, block.book.title, block.marks)
    for quote in beside.counterparts:
        _quote(right, quote, beside.book.title if beside.book else quote.corpus)
    if translation := beside.translation:
        _paragraph(right, "Machine Translation", _marked(translated_runs(translation, block.quote, block.marks)))
        _paragraph(right, "Reference", [(say("translation.label", by=translation.by)[handout.language], "Emphasis")])
    for cell in (left, right):  # A new cell comes with an empty paragraph.
        cell._tc.remove(cell.paragraphs[0]._p)


def _quote(container: Any, quote: Quote, book: str, marks: Sequence[Quote] = ()) -> None:
    paragraphs: list[list[tuple[str, str | None]]] = [[]]
    for text, style in _marked(marked_runs(quote, marks)):
        first, *others = text.split("\n\n")
        paragraphs[-1].append((first, style))
        paragraphs += [[(other, style)] for other in others]
    for runs in paragraphs:
        _paragraph(container, "Quote", runs)
    _paragraph(container, "Reference", [(book, "Emphasis"), (f", {quote.ref}", None)])


def _marked(runs: Iterable[tuple[str, bool]]) -> list[tuple[str, str | None]]:
    return [(text, "Marked" if is_marked else None) for text, is_marked in runs]


def _paragraph(container: Any, style: str, runs: Iterable[tuple[str, str | None]]) -> None:
    paragraph = container.add_paragraph(style=style)
    for text, run_style in runs:
        paragraph.add_run(_in_xml(text), run_style)


def _in_xml(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))


def _styled_document(handout: Handout) -> Any:
    document: Any = Document()
    properties, page, styles = document.core_properties, document.sections[0], document.styles
    properties.title, properties.language = _in_xml(handout.title)[:255], handout.language
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm(2.4)
    styles.element.find(f".//{qn('w:lang')}").set(qn("w:val"), handout.language)
    for name, (font, size, colour, after, indent) in _PARAGRAPH_STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.element.get_or_add_rPr()._remove_rFonts()  # The template's theme fonts would outrank a named one.
        style.font.name, style.font.size, style.font.color.rgb = font, Pt(size), RGBColor.from_string(colour)
        style.font.italic, style.quick_style = name == "Machine Translation", True
        if name == "Note":
            style.element.get_or_add_pPr().append(_shading("F3EFE6"))
        style.paragraph_format.space_after, style.paragraph_format.left_indent = Pt(after), Cm(indent)
        style.paragraph_format.line_spacing = 1.12
    styles["Quote"].paragraph_format.keep_with_next = styles["Statement"].paragraph_format.keep_with_next = True
    styles["Warning"].font.bold = True
    for border in styles["Title"].element.xpath(".//w:pBdr"):
        border.getparent().remove(border)
    styles.add_style("Marked", WD_STYLE_TYPE.CHARACTER).element.get_or_add_rPr().append(_shading("FBEFC2"))
    styles.add_style("Only in Source", WD_STYLE_TYPE.CHARACTER).font.underline = True
    styles.add_style("Only in Wording", WD_STYLE_TYPE.CHARACTER).font.strike = True
    return document


def _shading(fill: str) -> Any:
    return parse_xml(f'<w:shd {nsdecls("w")} w:val="clear" w:color="auto" w:fill="{fill}"/>')
