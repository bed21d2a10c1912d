"""Inputs that several test files share."""

import io
import zipfile
from urllib.parse import quote

from PIL import ImageFilter
from pypdf import PdfReader, PdfWriter
from pypdfium2 import PdfDocument
from reportlab.pdfgen.canvas import Canvas

MARKUP = "Pagó $5 y luego $10 por *uno*_dos_ -- :red[x] ![i](http://127.0.0.1:9/i.png) <b>x</b>"
BOTH = ["sample-es", "sample-en"]


def make_pdf(pages, *, header=None, first_page=1, roman_pages=0, outline=(), encrypt=None):
    """`pages` are lists of lines; an empty line leaves a gap. `outline` holds (sheet index, title)."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, encrypt=encrypt)
    if roman_pages:
        canvas.addPageLabel(0, "ROMAN_LOWER")
        canvas.addPageLabel(roman_pages, "ARABIC", start=1)
    for index, lines in enumerate(pages):
        if header:
            canvas.drawString(72, 800, header)
        for row, line in enumerate(lines):
            canvas.drawString(72, 750 - 14 * row, line)
        if header:
            canvas.drawString(300, 40, str(index + first_page))
        for sheet, title in outline:
            if sheet == index:
                canvas.bookmarkPage(title)
                canvas.addOutlineEntry(title, title)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def drawn(*pages):
    """A PDF. Each page is a list of (x, y, text) or (x, y, text, size), in drawing order."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    for page in pages:
        for x, y, text, *size in page:
            canvas.setFont("Helvetica", *size or [12])
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def scanned(pdf, *, keep=(), blur=0):
    """The same PDF with each page replaced by a picture of its upper part at 200 dpi, except the sheets in `keep`."""
    writer = PdfWriter()
    with PdfDocument(pdf) as document:
        for sheet, page in enumerate(PdfReader(io.BytesIO(pdf)).pages, 1):
            if sheet not in keep:
                image = document[sheet - 1].render(200 / 72, crop=(0, 600, 100, 20)).to_pil().convert("L")
                image.filter(ImageFilter.GaussianBlur(blur)).save(picture := io.BytesIO(), "PDF", resolution=200)
            writer.add_page(page if sheet in keep else PdfReader(picture).pages[0])
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def make_epub(pages, *, contents=(), members=None, guide=""):
    """`pages` maps file names to bodies, in reading order. `contents` holds (link, title)."""
    items = "".join(f'<item id="p{n}" href="{quote(name)}"/>' for n, name in enumerate(pages))
    spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
    points = "".join(
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{link}"/></navPoint>'
        for link, title in contents
    )
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/a.opf"/></rootfiles></container>',
            "OPS/a.opf": '<package xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>El huerto</dc:title>'
            f'<manifest>{items}<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>'
            f"<spine>{spine}</spine>{guide}</package>",
            "OPS/toc.ncx": f"<ncx><navMap>{points}</navMap></ncx>",
            **{
                f"OPS/{name}": f"<html><head><title/></head><body>{pages[name]}</body></html>" for name in sorted(pages)
            },
            **(members or {}),
        }
    )


def make_docx(body, *, prolog="", members=None, **parts):
    """`body` and `parts`, such as `styles` or `footnotes`, are Word's XML without its root."""
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    parts["document"] = f"<w:body>{body}</w:body>"
    return zipped(
        {f"word/{name}.xml": f"{prolog}<w:{name} {namespace}>{xml}</w:{name}>" for name, xml in parts.items()}
        | (members or {})
    )


def make_odt(body, *, styles="", members=None):
    """`body` and `styles` are OpenDocument's XML without its root."""
    kinds = {"office": "office", "text": "text", "style": "style", "table": "table", "draw": "drawing"}
    spaces = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{kind}:1.0"' for short, kind in kinds.items()
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"content.xml": content, **(members or {})})


def word_paragraph(text, properties="", more=""):
    return f'<w:p><w:pPr>{properties}</w:pPr><w:r><w:t xml:space="preserve">{text}</w:t></w:r>{more}</w:p>'


def sections(corpus):
    """Each paragraph's section and text."""
    return [
        (place.section, document.text[place.start : place.end])
        for document in corpus.documents
        for place in document.paragraphs()
    ]


def paragraphs(corpus):
    return {
        place.paragraph: document.text[place.start : place.end]
        for document in corpus.documents
        for place in document.paragraphs()
    }


def number_of(request, sentence):
    """The number under which a request lists the sentence that starts so, such as `2.1`."""
    line = next(line for line in request["messages"][0]["content"].splitlines() if f"] {sentence}" in line)
    return line[1 : line.index("]")]


# A short book in two languages.
PAIRS = [
    ("The lighthouse is lit at dusk and put out at dawn.", "El faro se enciende al anochecer y se apaga al amanecer."),
    (
        "Apple trees are pruned in February, before the sap rises.",
        "Los manzanos se podan en febrero, antes de que suba la savia.",
    ),
    ("The baker kneads the dough at four in the morning.", "El panadero amasa a las cuatro de la madrugada."),
    (
        "Bees find their way home by the position of the sun.",
        "Las abejas vuelven a casa guiándose por la posición del sol.",
    ),
    ("The old bridge fell in the great flood.", "El puente viejo se cayó en la gran inundación."),
    (
        "Children learn to read in the schoolhouse by the river.",
        "Los niños aprenden a leer en la escuela junto al río.",
    ),
    ("Wolves come down from the mountain when it snows.", "Los lobos bajan de la montaña cuando nieva."),
    ("The doctor visits the sick every Thursday.", "El médico visita a los enfermos todos los jueves."),
    ("Wool is washed, dyed and spun in the winter.", "La lana se lava, se tiñe y se hila en invierno."),
    ("A debt unpaid after seven years is forgiven.", "Una deuda sin pagar después de siete años se perdona."),
    ("The church bell rings twice for a wedding.", "La campana de la iglesia suena dos veces para una boda."),
    ("Nobody may fish in the lake in spring.", "Nadie puede pescar en el lago en primavera."),
]
ENGLISH, SPANISH = map(list, zip(*PAIRS, strict=True))
PREFACE = "Agradezco a mi editora su paciencia durante los años que llevó esta traducción."
# It has a preface, joins the third and fourth paragraphs, and lacks the eighth.
TRANSLATION = [PREFACE, *SPANISH[:2], " ".join(SPANISH[2:4]), *SPANISH[4:7], *SPANISH[8:]]
