"""A handout as a Word document. Everything has a named style, so that one change in Word restyles it all."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain, zip_longest
from typing import Any
from xml.sax.saxutils import escape

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor, Twips

from atlas.messages import Language, say
from atlas.rendering.bibliography import references
from atlas.rendering.blocks import Difference, Excerpt, Grid, Leaf, Text, in_sequence
from atlas.rendering.escaping import printable
from atlas.rendering.handout import Handout
from atlas.rendering.layout import marked_runs, translated_runs

_WIDTH, _HEIGHT, _MARGIN = Cm(21), Cm(29.7), Cm(2.4)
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
    "Note": (_PLAIN, 10.5, _INK, 14, 0.6),
    "Warning": (_PLAIN, 10, _RED, 6, 0),
    "Details": (_PLAIN, 9, _GREY, 4, 0),
    "Machine Translation": (_PLAIN, 10, _GREY, 3, 0.6),
    "Bibliography": (_BOOK, 10.5, _INK, 6, 0.6),
    "Footer": (_PLAIN, 9, _GREY, 0, 0),
}
_STYLE_OF = {"heading": "Heading 1", "subheading": "Heading 2", "meta": "Details"}
_STYLE_OF |= dict.fromkeys(["notice", "confidence", "finding"], "Normal")
_RUN_STYLES = {"omitted": "Only in Source", "added": "Only in Wording"}


Runs = Iterable[tuple[str, str | None]]


def as_docx(handout: Handout) -> bytes:
    document, language = _styled_document(handout), handout.language
    body = [] if handout.kind == "turn" else [_paragraph("Title", [(handout.title, None)])]
    blocks = list(in_sequence(handout.blocks))
    for block, following in zip_longest(blocks, blocks[1:]):
        body += _block(block, handout, is_noted=isinstance(following, Text) and following.style == "note")
    if cited := references(handout):
        body.append(_paragraph("Heading 1", [(say("export.bibliography")[language], None)]))
    body += [_paragraph("Bibliography", _with_title(one.before, one.title, one.after)) for one in cited]
    # The library would search the styles and the body again for each paragraph, which takes minutes for thousands.
    written = parse_xml(f"<w:body {nsdecls('w')}>{''.join(body)}</w:body>")
    document.element.body[:0] = list(written)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _block(block: Leaf, handout: Handout, *, is_noted: bool) -> Iterator[str]:
    language = handout.language
    match block:
        case Text(style, text, label, kind):
            opening = [(f"{label}: ", "Strong")] if label else []
            yield _paragraph(
                "Warning" if kind == "doubtful" else _STYLE_OF.get(style, style.title()), [*opening, (text, None)]
            )
        case Excerpt(quote, _, marks):
            own, beside = _excerpt(block, language, is_noted=is_noted), handout.beside(quote)
            other = "".join(_excerpt(one, language, is_noted=is_noted) for one in beside.excerpts())
            if translation := beside.translation:
                other += _paragraph("Machine Translation", _marked(translated_runs(translation, quote, marks)))
                other += _paragraph("Reference", [(say("translation.label", by=translation.by)[language], "Emphasis")])
            yield _table([[own, other]]) if other else own
        case Difference(changes, source):
            yield _paragraph("Quote", [(f"{change.text} ", _RUN_STYLES.get(change.kind)) for change in changes])
            key = ([(" · ", None), (say(f"wording.{kind}")[language], style)] for kind, style in _RUN_STYLES.items())
            yield _paragraph("Reference", chain(_with_title(*source.citation(language)), *key))
        case Grid():
            yield _table([[_paragraph("Details", [(cell, None)]) for cell in row] for row in block.cells()])


def _excerpt(block: Excerpt, language: Language, *, is_noted: bool) -> str:
    paragraphs: list[list[tuple[str, str | None]]] = [[]]
    for text, style in _marked(marked_runs(block.quote, block.marks)):
        first, *others = text.split("\n\n")
        paragraphs[-1].append((first, style))
        paragraphs += [[(other, style)] for other in others]
    reference = _paragraph("Reference", _with_title(*block.citation(language)), keeps_next=is_noted)
    return "".join(_paragraph("Quote", runs) for runs in paragraphs) + reference


def _with_title(before: str, title: str, after: str) -> Runs:
    return [(before, None), (title, "Emphasis"), (after, None)]


def _marked(runs: Iterable[tuple[str, bool]]) -> list[tuple[str, str | None]]:
    return [(text, "Marked" if is_marked else None) for text, is_marked in runs]


def _paragraph(style: str, runs: Runs, *, keeps_next: bool = False) -> str:
    properties = f'<w:pStyle w:val="{_style_id(style)}"/>{"<w:keepNext/>" * keeps_next}'
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(_run(*run) for run in runs if run[0])}</w:p>"


def _run(text: str, style: str | None) -> str:
    properties = f'<w:rPr><w:rStyle w:val="{_style_id(style)}"/></w:rPr>' if style else ""
    lines = (f'<w:t xml:space="preserve">{line}</w:t>' for line in escape(_in_xml(text)).split("\n"))
    return f"<w:r>{properties}{'<w:br/>'.join(lines)}</w:r>"


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Across the page, in columns of one width."""
    columns = f'<w:gridCol w:w="{(_WIDTH - 2 * _MARGIN) // Twips(1) // len(rows[0])}"/>' * len(rows[0])
    cells = "".join(f"<w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in row)}</w:tr>" for row in rows)
    properties = '<w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblLayout w:type="fixed"/></w:tblPr>'
    return f"<w:tbl>{properties}<w:tblGrid>{columns}</w:tblGrid>{cells}</w:tbl>"


def _style_id(name: str) -> str:
    return name.replace(" ", "")


def _in_xml(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))


def _styled_document(handout: Handout) -> Any:
    document: Any = Document()
    properties, page, styles = document.core_properties, document.sections[0], document.styles
    properties.title, properties.language = _in_xml(handout.title)[:255], handout.language
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    page.page_width, page.page_height = _WIDTH, _HEIGHT
    page.left_margin = page.right_margin = _MARGIN
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE">{_run("1", None)}</w:fldSimple>'))
    styles.element.find(f".//{qn('w:lang')}").set(qn("w:val"), handout.language)
    for name, (font, size, colour, after, indent) in _PARAGRAPH_STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.element.get_or_add_rPr()._remove_rFonts()  # The template's theme fonts would outrank a named one.
        style.font.name, style.font.size, style.font.color.rgb = font, Pt(size), RGBColor.from_string(colour)
        style.font.italic, style.quick_style = name == "Machine Translation", True
        if name == "Note":
            style.element.get_or_add_pPr().append(_shading("F3EFE6"))
        style.paragraph_format.space_after, style.paragraph_format.left_indent = Pt(after), Cm(indent)
        style.paragraph_format.line_spacing, style.paragraph_format.widow_control = 1.12, True
    styles["Quote"].paragraph_format.keep_with_next = styles["Statement"].paragraph_format.keep_with_next = True
    styles["Warning"].font.bold = True
    styles["Bibliography"].paragraph_format.first_line_indent = Cm(-0.6)
    for border in styles["Title"].element.xpath(".//w:pBdr"):
        border.getparent().remove(border)
    styles.add_style("Marked", WD_STYLE_TYPE.CHARACTER).element.get_or_add_rPr().append(_shading("FBEFC2"))
    styles.add_style("Only in Source", WD_STYLE_TYPE.CHARACTER).font.underline = True
    styles.add_style("Only in Wording", WD_STYLE_TYPE.CHARACTER).font.strike = True
    return document


def _shading(fill: str) -> Any:
    return parse_xml(f'<w:shd {nsdecls("w")} w:val="clear" w:color="auto" w:fill="{fill}"/>')
