"""Decides whether a corpus addresses a question at all. docs/retrieval.md says how it was fitted."""

import math
from dataclasses import dataclass

# Below this size a corpus is judged as if it had it, or a short file would answer too readily.
_SMALLEST_CORPUS = 100


@dataclass(frozen=True, slots=True)
class Signals:
    """The best of each among the leading passages. `cosine` is None unless it is the default embedder's."""

    reranker: float
    coverage: float
    cosine: float | None
    passages: int


def addresses(signals: Signals) -> bool:
    if signals.cosine is None:
        return 0.98 * signals.reranker + 1.7 * signals.coverage + 1.3 > 0
    # The larger a corpus, the closer its nearest passage comes to any question by chance.
    size = math.log(max(signals.passages, _SMALLEST_CORPUS))
    return 0.7 * signals.reranker + 4 * signals.coverage + 47 * (signals.cosine - 0.62) - 0.9 * size + 0.9 > 0
