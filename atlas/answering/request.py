"""Builds the request. It is a function of the mode, the window, the fragments and any attached notebook."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from atlas.answering.endpoint import Endpoint
from atlas.answering.tokens import count_tokens
from atlas.errors import AtlasError
from atlas.messages import Localized, say
from atlas.retrieval import Fragment, Window
from modes import TWO_CORPUS_OPERATIONS, Mode, Operation

_REPLY_TOKENS = 4000
_LIKE_A_SENTENCE_NUMBER = re.compile(r"\[(\s*\d+\s*\.\s*\d[^\]]{0,40})\]")


@dataclass(frozen=True, slots=True)
class Request:
    """`sent` holds the fragments that fitted the budget, by their number in the turn."""

    body: dict[str, Any]
    sent: dict[int, Fragment]
    estimated_tokens: int

    @property
    def prompt(self) -> str:
        return f"{self.body['system']}\n{self.body['messages'][0]['content']}"


def build_request(
    mode: Mode, window: Window, fragments: Sequence[Fragment], endpoint: Endpoint, advice: str | None = None
) -> Request:
    system, budget = _rules(mode), endpoint.prompt_tokens
    # Line by line and with no sentence numbers, a note can neither be cited nor pose as a fragment.
    notes = "\n".join(map(_escaped, advice.splitlines())) + "\n\n" if advice else ""
    questions = notes + questions_of(window)
    spent = count_tokens(system) + count_tokens(questions)
    blocks = {}
    for number, fragment in _best_first(fragments):
        block = _numbered(number, fragment)
        if spent + (tokens := count_tokens(block)) <= budget:
            blocks[number] = block
            spent += tokens
    if not blocks:
        raise AtlasError(say("fault.budget", budget=budget))
    body = endpoint.body(system, "".join(blocks[number] for number in sorted(blocks)) + questions, _REPLY_TOKENS)
    return Request(body, {number: fragments[number - 1] for number in sorted(blocks)}, spent)


def _rules(mode: Mode) -> str:
    def listed(operations: dict[Operation, Localized]) -> str:
        return "\n".join(f"- {name}: {rule.en}" for name, rule in operations.items()) or "- (none is named)"

    corpus_rule = "Each line cites one corpus only"
    if comparing := sorted(TWO_CORPUS_OPERATIONS & mode.allowed.keys()):
        corpus_rule += f", except {' and '.join(comparing)} lines, which must cite two"
    template = (files(__package__) / "prompt.txt").read_text(encoding="utf-8")
    return template.format(
        name=mode.name,
        purpose=mode.purpose.en,
        allowed=listed(mode.allowed),
        restricted=listed(mode.restricted),
        corpus_rule=corpus_rule + ".",
    )


def _best_first(fragments: Sequence[Fragment]) -> list[tuple[int, Fragment]]:
    """Corpora take turns, so that a tight budget does not silence the last one."""
    seen: Counter[str] = Counter()
    ranks = {}
    for number, fragment in enumerate(fragments, 1):
        seen[fragment.corpus] += 1
        ranks[number] = seen[fragment.corpus]
    return [(number, fragments[number - 1]) for number in sorted(ranks, key=ranks.__getitem__)]


def _numbered(number: int, fragment: Fragment) -> str:
    place = " | ".join(filter(None, [fragment.ref, fragment.title, fragment.section]))
    lines = [f"Fragment {number}, from corpus {fragment.corpus}: {_escaped(place)}"]
    lines += [
        f"[{number}.{index}] {_escaped(fragment.text_of(sentence))}"
        for index, sentence in enumerate(fragment.sentences, 1)
    ]
    return "\n".join(lines) + "\n\n"


def _escaped(text: str) -> str:
    """On one line and with no sentence number of its own, a text cannot pose as the request's structure."""
    return _LIKE_A_SENTENCE_NUMBER.sub(r"(\1)", " ".join(text.split()))


def questions_of(window: Window) -> str:
    previous = f"Previous question: {window.previous}\n" if window.previous else ""
    return f"{previous}Current question: {window.current}"
