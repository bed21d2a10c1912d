"""A web page, or any other HTML file."""

from ingest.canonical import canonical
from ingest.drafts import Draft, SourceFile
from ingest.markup import decode_html, html_warnings, parse_html
from ingest.readers.html.layout import page_parts
from ingest.readers.sections import sectioned


def read_html(file: SourceFile) -> list[Draft]:
    text = decode_html(file)
    root = parse_html(text, file)
    parts = page_parts(root, on_site=True)
    stated = canonical(root.findtext("head/title") or "")
    headline = next((part.text for part in parts if part.level == 1), "")
    # A <title> is often the headline with the site's name added.
    title = headline if headline and (headline in stated or not stated) else stated
    return [Draft(file.name, sectioned(parts), title, html_warnings(text, file))]
