"""Inputs that several test files share."""

import io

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
