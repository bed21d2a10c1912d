"""Turns the syntax tree of a Markdown file into paragraphs and sections."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import yaml
from markdown_it.tree import SyntaxTreeNode

from ingest import limits
from ingest.drafts import CELL_SEPARATOR, SECTION_SEPARATOR, STRUCK_MARK, STRUCK_TAGS, Block, Draft, Line, SourceFile
from ingest.errors import IngestError
from ingest.language import SENTENCE_END
from ingest.markup import parse_html
from ingest.messages import say
from ingest.readers.html.layout import page_parts
from ingest.readers.markdown.syntax import DEEPEST_LIST, TooDeepError, is_html, syntax_tree
from ingest.readers.numerals import RAISED_NUMBERS, raised
from ingest.readers.verse import with_verse_lines

_USUAL_FIELDS = {"title", "author", "date", "description", "tags", "aliases", "layout", "lang"}
# A Mac types a no-break space after # if the Option key is still down.
_MARKER_AND_HARD_SPACE = re.compile(r"^( *(?:#+|[-+*]|\d+[.)]))\xa0", re.MULTILINE)
_BLOCK_START = re.compile(r"\n[ \t>]*(?:\n|[-+*#]|\d+[.)])")


def read_markdown(file: SourceFile) -> list[Draft]:
    source = _MARKER_AND_HARD_SPACE.sub(r"\1 ", "\n".join(file.lines()))
    # Parsing is slow, and would come long before the refusal.
    limits.PARAGRAPH_CHARACTERS.check(file.path, max(map(len, _BLOCK_START.split(source))))
    try:
        fields, blocks = parse_markdown(source, file)
    except TooDeepError as error:
        where = say("file.line", path=file.path, number=error.line)
        raise IngestError(say("text.too_deep", where=where, most=DEEPEST_LIST)) from error
    return [Draft(file.name, with_verse_lines(blocks), fields.get("title", ""))]


def parse_markdown(source: str, file: SourceFile) -> tuple[dict[str, str], list[Block]]:
    """The front matter's plain fields, and a block for each paragraph, list item or table."""
    fields: dict[str, str] = {}
    headings: dict[int, str] = {}
    blocks: list[Block] = []
    tree = syntax_tree(source)
    for node in tree.walk():
        if node.type == "html_block":
            node.meta["parts"] = page_parts(parse_html(node.content, file))
    nodes = [node for node in tree.children if node.type == "heading" or _has_text(node)]
    for node, following in zip_longest(nodes, nodes[1:]):
        if node.type == "front_matter" and (found := _front_matter(node.content)) is not None:
            fields = found
            continue
        if is_heading := _is_heading(node):
            level = int(node.tag[1])
            headings = {above: text for above, text in headings.items() if above < level}
            headings[level] = " ".join(line.text for line in _lines(node))
        # A heading with nothing under it would be lost, so it is read as a paragraph too.
        if not is_heading or following is None or (following.type == "heading" and following.tag <= node.tag):
            section = SECTION_SEPARATOR.join(headings.values())
            filled = (lines for lines in _paragraphs(node) if any(line.text.strip() for line in lines))
            blocks += [Block(lines, section) for lines in filled]
    return fields, blocks


def _has_text(node: SyntaxTreeNode) -> bool:
    return node.type in {"paragraph", "front_matter"} or any(line.text.strip() for line in _lines(node))


def _is_heading(node: SyntaxTreeNode) -> bool:
    """Not a sentence that a rule happens to follow."""
    return node.type == "heading" and not (node.markup == "-" and SENTENCE_END.search(node.children[0].content))


def _front_matter(source: str) -> dict[str, str] | None:
    """None when the text between two rules is not front matter after all, and must be kept."""
    try:
        fields: Any = yaml.load(source, Loader=yaml.BaseLoader)  # Strings only: "1.10" stays so.
    except yaml.YAMLError:
        return None
    if not isinstance(fields, dict):
        return None
    plain = {key: value for key, value in fields.items() if isinstance(value, str)}
    is_prose = any(" " in key for key in fields) or any(map(SENTENCE_END.search, plain.values()))
    return None if is_prose and _USUAL_FIELDS.isdisjoint(fields) else plain


def _paragraphs(node: SyntaxTreeNode) -> Iterator[list[Line]]:
    if node.type == "blockquote":
        for child in node.children:
            yield from _paragraphs(child)
    elif node.type in {"ordered_list", "bullet_list"}:
        for marker, item in zip(_markers(node), node.children, strict=True):
            yield _marked(marker, _lines(item))
    elif node.type == "html_block":
        yield from ([Line(text, wrapped=False) for text in part.lines] for part in node.meta["parts"])
    else:
        yield _lines(node)


def _markers(items: SyntaxTreeNode) -> list[str]:
    """Numbers as typed if they rise, as verses do; otherwise counted, as Markdown displays them."""
    if items.type == "bullet_list":
        return ["•"] * len(items.children)
    numbers = [int(item.info) for item in items.children]
    if numbers != sorted(set(numbers)):
        numbers = list(range(numbers[0], numbers[0] + len(numbers)))
    return [f"{number}{items.markup}" for number in numbers]


def _marked(marker: str, lines: list[Line]) -> list[Line]:
    first, *rest = lines or [Line("")]
    return [replace(first, text=f"{marker} {first.text}"), *rest]


def _lines(node: SyntaxTreeNode) -> list[Line]:
    match node.type:
        case "inline":
            return _inline_lines(node)
        case "fence" | "code_block" | "front_matter":
            return [Line(text, wrapped=False) for text in node.content.splitlines()]
        case "html_block":
            return [line for lines in _paragraphs(node) for line in lines]
        case "footnote_reference":
            return _marked(f"[{node.meta['label']}]", [line for child in node.children for line in _lines(child)])
        case "tr":
            cells = (" ".join(line.text for line in _lines(cell)) for cell in node.children)
            return [Line(CELL_SEPARATOR.join(cells), wrapped=False)]
        case _:
            return [line for child in node.children for lines in _paragraphs(child) for line in lines]


def _inline_lines(inline: SyntaxTreeNode) -> list[Line]:
    lines: list[Line] = []
    text, last_tag = "", 0
    for node in inline.walk():
        is_break = node.type == "html_inline" and node.content.lower().startswith("<br")
        if node.type in {"text", "code_inline"} or (node.type == "html_inline" and not is_html(node.content)):
            text += node.content
        elif node.type == "html_inline" and not is_break:
            text = _with_tag(text, node.content, last_tag)
            last_tag = len(text)
        elif node.type == "footnote_ref":
            text += f"[{node.meta['label']}]"
        elif is_break or node.type in {"softbreak", "hardbreak"}:
            is_meant = node.type == "hardbreak" and not inline.meta.get("ends_in_spaces")
            lines.append(Line(text, wrapped=not (is_break or is_meant)))
            text, last_tag = "", 0
    return [*lines, Line(text, wrapped=False)]


def _with_tag(text: str, tag: str, last_tag: int) -> str:
    """Most tags leave no trace, but without these 10³ would read as 103, and a struck word as a meant one."""
    name, before, inside = tag.strip("</> ").lower(), text[:last_tag], text[last_tag:]
    if name == "sup" and tag.startswith("</") and RAISED_NUMBERS.fullmatch(inside):
        return before + raised(inside, is_mid_line=bool(before.strip()))
    return text + STRUCK_MARK if name in STRUCK_TAGS else text
