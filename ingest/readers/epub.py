"""EPUB: one document a book, in the order of its spine."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote

from ingest.canonical import canonical
from ingest.drafts import Draft, SourceFile
from ingest.errors import IngestError
from ingest.language import SENTENCE_END
from ingest.markup import Element, decode_html, html_warnings, parse_html, parse_xml, roles, text_of
from ingest.messages import say
from ingest.readers.html.layout import page_parts
from ingest.readers.sections import Part, sectioned
from ingest.zips import Zip

_ENCRYPTION = "META-INF/encryption.xml"


@dataclass(frozen=True, slots=True)
class _Entry:
    """A line of the table of contents. An empty `anchor` is the start of the page."""

    title: str
    depth: int
    page: str
    anchor: str


def read_epub(file: SourceFile) -> list[Draft]:
    # An EPUB states its own encodings.
    book = Zip(replace(file, encoding=None), say("epub.kind"))
    rootfile = parse_xml(book.named("META-INF/container.xml")).find(".//{*}rootfile[@full-path]")
    if rootfile is None:
        raise book.corrupt()
    location = _target("", rootfile.get("full-path"))
    package = parse_xml(book.named(location))
    items = {item.get("id"): item for item in package.iterfind(".//{*}item[@href]")}
    spine = [items[ref.get("idref")] for ref in package.iterfind(".//{*}itemref") if ref.get("idref") in items]
    names = list(dict.fromkeys(_target(location, item.get("href")) for item in spine))
    _refuse_drm(book, file, names)

    guide = (link.get("href") for link in package.iterfind(".//{*}reference[@type='toc'][@href]"))
    contents = {_target(location, link) for link in guide}
    pages: dict[str, list[Part]] = {}
    warnings, pictures = [], []
    for name in names:
        if name not in book:
            warnings.append(say("epub.missing_page", path=file.path, name=name))
            continue
        page = book.named(name)
        text = "<img>" if name.lower().endswith((".jpg", ".jpeg", ".png", ".gif")) else decode_html(page)
        root = parse_html(text, page)
        if name in contents and _is_only_contents(root):
            continue
        warnings += html_warnings(text, page)
        pages[name] = page_parts(root)
        if not pages[name] and root.xpath("//img | //svg"):
            pictures.append(posixpath.basename(name))
    if pictures and not any(pages.values()):
        raise IngestError(say("epub.pictures", path=file.path))
    if pictures:
        warnings.append(say("epub.picture_pages", path=file.path, pages=", ".join(pictures)))
    parts = _with_headings(pages, list(_contents(book, location, list(items.values()))))
    return [Draft(file.name, sectioned(parts), _title(package), warnings)]


def _is_only_contents(page: Element) -> bool:
    """The same page may go on to a preface, or to the whole book."""
    unlinked = (text_of(paragraph) for paragraph in page.xpath("//p[not(.//a[@href])] | //div[not(*)]"))
    return not any(SENTENCE_END.search(text) and not text.isupper() for text in unlinked)


def _title(package: Element) -> str:
    """A book may list its subtitle, its series or a motto before its main title."""
    kinds = {
        meta.get("refines", "").lstrip("#"): text_of(meta)
        for meta in package.iterfind(".//{*}meta[@property='title-type']")
    }
    titles = [
        (kinds.get(title.get("id"), ""), text_of(title)) for title in package.iterfind(".//{*}title") if text_of(title)
    ]
    return min(titles, key=lambda title: (title[0] != "main", bool(title[0])), default=("", ""))[1]


def _target(source: str, link: str) -> str:
    """The member that a link in the member `source` leads to."""
    path = canonical(unquote(link.partition("#")[0]))
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), path)).lstrip("/") if path else source


def _refuse_drm(book: Zip, file: SourceFile, pages: list[str]) -> None:
    """Books with no DRM list their fonts as encrypted too."""
    encrypted = parse_xml(book.named(_ENCRYPTION)).iterfind(".//{*}CipherReference") if _ENCRYPTION in book else []
    if not {_target("", cipher.get("URI", "")) for cipher in encrypted}.isdisjoint(pages):
        raise IngestError(say("epub.drm", path=file.path))


def _contents(book: Zip, location: str, items: list[Element]) -> Iterator[_Entry]:
    """From EPUB 3's navigation page, or else from EPUB 2's NCX file."""
    navigation = [item for item in items if "nav" in item.get("properties", "").split()]
    ncx = [item for item in items if item.get("media-type") == "application/x-dtbncx+xml"]
    name = next((name for item in navigation + ncx if (name := _target(location, item.get("href"))) in book), None)
    if name is None:
        return
    page = book.named(name)
    root = parse_html(decode_html(page), page)
    links = [
        (link, link.get("href"), "li")
        for nav in root.iter("nav")
        if "toc" in roles(nav)
        for link in nav.iterfind(".//a[@href]")
    ]
    for point in root.xpath("//navpoint[navlabel and content/@src]"):
        links.append((point.find("navlabel"), point.find("content").get("src"), "navpoint"))
    for label, link, nesting in links:
        depth = sum(1 for _ in label.iterancestors(nesting)) or 1
        yield _Entry(text_of(label), depth, _target(name, link), unquote(link.partition("#")[2]))


def _with_headings(pages: dict[str, list[Part]], contents: list[_Entry]) -> list[Part]:
    """Many books set their headings as ordinary paragraphs. The table of contents names those sections."""
    parts: list[Part] = []
    positions: dict[tuple[str, str], int] = {}
    for name, page in pages.items():
        for part in page:
            for anchor in ("", *part.anchors):
                positions.setdefault((name, anchor), len(parts))
            parts.append(part)
    levels: dict[int, int] = {}
    untitled: dict[int, dict[int, str]] = {}
    for entry in contents:
        if (at := positions.get((entry.page, entry.anchor))) is None or not entry.title:
            continue
        if level := parts[at].level:
            levels.setdefault(entry.depth, level)
        else:
            untitled.setdefault(at, {})[entry.depth] = entry.title
    headed = []
    for at, part in enumerate(parts):
        titles = untitled.get(at, {})
        headed += [Part([title], levels.get(depth, depth)) for depth, title in titles.items()]
        if part.text not in titles.values():
            headed.append(part)
    return headed
