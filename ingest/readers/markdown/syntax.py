"""CommonMark, changed wherever its rules would throw words away."""

import re
from collections.abc import Iterator

from lxml.html.defs import tags as html_tags
from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

DEEPEST_LIST = 40
_DEEPEST = 2 * DEEPEST_LIST + 4  # A list and its item are a level each.
_DEFINITION = re.compile(r"\[([^\]]+)\]:\s*(\S*)")
_ADDRESS = re.compile(r"[<#/]|[a-z]+:\S|\S*[^\W\d](?:/\w|\.(?:html?|md|pdf|png|jpe?g|com|org|net)\b)", re.IGNORECASE)
# A label in brackets that is not being defined, after a text of its own or alone.
_LINK = re.compile(r"(?=\[([^\[\]]+)\](?!:)(?:\[([^\[\]]*)\])?)")
_HIDING = re.compile(r"<(?:(?P<comment>!--)|(?P<tag>script|style|pre|textarea)\b|[?!])", re.IGNORECASE)


class TooDeepError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def syntax_tree(source: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_PARSER.parse(source))


def is_html(tag: str) -> bool:
    """Editors put supplied words in angle brackets too: `the <soul> lives`."""
    name = re.match(r"</?(\w+)", tag)
    return name is None or name[1].lower() in html_tags


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _depth(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Past its limit the parser would drop the rest of the file."""
    if state.level >= _DEEPEST - 2:
        raise TooDeepError(start + 1)
    return False


def _link_definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`[1]: Ibid.` has the form of one. It is taken for one only if a link uses it."""
    if not (found := _DEFINITION.match(_line(state, start))):
        return False
    if "links" not in state.env:
        state.env["links"] = {
            (_key(use[2] or use[1]), use[2] is not None and not use[1].isdecimal()) for use in _LINK.finditer(state.src)
        }
    label, links = _key(found[1]), state.env["links"]
    is_used = (label, True) in links or ((label, False) in links and not label.isdecimal() and _ADDRESS.match(found[2]))
    return bool(is_used) and rules_block.reference(state, start, end, silent)


def _key(label: str) -> str:
    return " ".join(label.casefold().split())


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A comment or a script that is never closed would take all that follows, and a word in brackets itself."""
    line = _line(state, start)
    if opened := _HIDING.match(line):
        closing = "<!--|-->" if opened["comment"] else f"</{opened['tag']}>" if opened["tag"] else ">"
        closed = re.compile(closing, re.IGNORECASE).search(state.src, state.eMarks[start] - len(line) + 2)
        if not closed or closed[0] == "<!--":
            return False
    return is_html(line) and rules_block.html_block(state, start, end, silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A row keeps the cells that it has beyond those of the header."""
    first = len(state.tokens)
    is_table = rules_block.table(state, start, end, silent)
    if is_table and not silent:
        state.tokens[first:] = _with_extra_cells(state, state.tokens[first:])
    return is_table


def _with_extra_cells(state: StateBlock, table: list[Token]) -> Iterator[Token]:
    cells: list[str] = []
    for token in table:
        if token.type == "tr_open" and token.map:
            cells = escapedSplit(_line(state, token.map[0]).strip().removeprefix("|"))
        elif token.type == "inline":
            cells = cells[1:]
        elif token.type == "tr_close":
            for cell in filter(None, map(str.strip, cells)):
                yield Token("inline", "", 0, content=cell, children=[])
        yield token


def _mark_trailing_spaces(state: StateCore) -> None:
    """Two spaces at a line's end break it, unless the last line has them too: then an editor left them everywhere."""
    lines = state.src.split("\n")
    for token in state.tokens:
        if token.type == "inline" and token.map:
            token.meta["ends_in_spaces"] = lines[token.map[1] - 1].endswith("  ")


def _parser() -> MarkdownIt:
    parser = MarkdownIt(options_update={"maxNesting": _DEEPEST}).enable("table")
    parser.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    rules = parser.block.ruler
    rules.before("table", "depth", _depth)
    rules.at("table", _table, {"alt": ["paragraph", "reference"]})
    rules.at("reference", _link_definition)
    rules.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.core.ruler.after("block", "trailing_spaces", _mark_trailing_spaces)
    return parser


_PARSER = _parser()
