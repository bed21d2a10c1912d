"""Whether a statement's citations bear it out. Each operation is put to the test that fits it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from atlas.answering.attribution import claim_of, sides_of
from atlas.encoders import Checker, Inference, Reranker
from ingest import sentences
from modes import Operation

# The last is sure enough to withhold the statement. The others mark it as weak.
Fault = Literal["not_entailed", "no_contradiction", "opposed", "contradicted"]

_OPPOSED_ABOVE, _CONTRADICTED_ABOVE = 0.5, 0.95
# Swapped roles leave entailment likely, but show as a trace of contradiction.
_ENTAILED_ABOVE, _TRACE = 0.15, 0.1
# The model reads 512 tokens, and its time grows with them.
_LONGEST_PREMISE = 1200


@dataclass(frozen=True, slots=True)
class Entailment:
    """`names` are what the books are called, and `question` is the user's claim in a mode that checks one."""

    checker: Checker
    reranker: Reranker
    names: Sequence[str] = ()
    question: str = ""

    def fault(self, operation: Operation, text: str, premises: Sequence[str]) -> Fault | None:
        """`premises` has what is cited from each corpus."""
        if operation in {"quote", "theme"}:  # A theme is a label, and asserts nothing.
            return None
        claim = claim_of(text, self.names)
        if operation == "difference":
            sides = [claim_of(side, self.names) for side in sides_of(claim.text)]
            holds = (
                any(self._test(premise, side.text, side.is_denied) is None for premise in premises) for side in sides
            )
            return None if len(sides) < 2 or all(holds) else "not_entailed"
        if operation == "contradicts":
            # The line may give the claim that is denied, or what the book says instead.
            opposed = filter(None, [claim.text, claim_of(self.question, self.names).text if self.question else ""])
            holds = (self.infer(premises[0], one).contradiction > _OPPOSED_ABOVE for one in opposed)
            return None if any(holds) else "no_contradiction"
        found = next(filter(None, (self._test(premise, claim.text, claim.is_denied) for premise in premises)), None)
        return None if operation == "inference" and found == "not_entailed" else found

    def infer(self, premise: str, hypothesis: str) -> Inference:
        return self.checker.infer(self._shortened(premise, hypothesis), hypothesis)

    def _test(self, premise: str, hypothesis: str, is_denied: bool) -> Fault | None:
        found = self.infer(premise, hypothesis)
        if is_denied:
            return None if found.contradiction > _OPPOSED_ABOVE else "not_entailed"
        return fault_of(found)

    def _shortened(self, premise: str, hypothesis: str) -> str:
        """The sentences that bear most on the hypothesis, in their own order."""
        if len(premise) <= _LONGEST_PREMISE:
            return premise
        parts = [premise[span.start : span.end] for span in sentences(premise)]
        order = (-self.reranker.score(hypothesis, parts)).argsort().tolist()
        sizes = accumulate(len(parts[index]) for index in order)
        kept = [index for index, size in zip(order, sizes, strict=True) if size <= _LONGEST_PREMISE] or order[:1]
        return " ".join(parts[index] for index in sorted(kept))[:_LONGEST_PREMISE]


def fault_of(found: Inference) -> Fault | None:
    """For a statement that should follow from its citation."""
    if found.contradiction > _OPPOSED_ABOVE:
        return "contradicted" if found.contradiction > _CONTRADICTED_ABOVE else "opposed"
    return None if found.entailment > _ENTAILED_ABOVE and found.contradiction < _TRACE else "not_entailed"
