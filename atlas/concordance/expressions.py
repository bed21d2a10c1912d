"""Reads a term that joins words or phrases with OR, AND, NOT and NEAR."""

import re
from dataclasses import dataclass

# Only in capitals, so that "father and son" is still a phrase. In quotation marks they are words too.
_TOKEN = re.compile(r"""["“«][^"”»]*["”»]|[()]|[^\s()]+""")
_OPERATOR = re.compile(r"OR|AND|NOT|NEAR(?:/\d{1,4})?")
_BINDS = {"OR": 1, "AND": 2, "NOT": 2, "NEAR": 3}
_USUAL_DISTANCE = 5


@dataclass(frozen=True, slots=True)
class Combination:
    """`distance` is the most words from one to the other, for NEAR."""

    operator: str
    left: "Expression"
    right: "Expression"
    distance: int


Expression = str | Combination


def parse(term: str) -> Expression:
    """What is not a well-formed expression is one phrase, such as TO BE OR NOT TO BE."""
    parts: list[str] = []
    for token in _TOKEN.findall(re.sub(r"\bAND NOT\b", "NOT", term)):
        if parts and _is_phrase(token) and _is_phrase(parts[-1]):
            parts[-1] += f" {token}"
        else:
            parts.append(token)
    try:
        expression = _expression(parts, 1)
    except (IndexError, ValueError):
        return term
    return term if parts or isinstance(expression, str) else expression


def _is_phrase(token: str) -> bool:
    return token not in "()" and not _OPERATOR.fullmatch(token)


def _expression(parts: list[str], loosest: int) -> Expression:
    """Consumes the start of `parts`, as far as operators bind at least that tightly."""
    left: Expression = parts.pop(0)
    if left == "(":
        left = _expression(parts, 1)
        if parts.pop(0) != ")":
            raise ValueError
    elif not (isinstance(left, str) and _is_phrase(left)):
        raise ValueError
    while parts and _OPERATOR.fullmatch(parts[0]) and (binds := _BINDS[parts[0].partition("/")[0]]) >= loosest:
        operator, _, distance = parts.pop(0).partition("/")
        left = Combination(operator, left, _expression(parts, binds + 1), int(distance or _USUAL_DISTANCE))
    return left
