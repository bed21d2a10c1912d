"""Settles close calls between passages by the documents that they are in. Amounts are in the reranker's logits."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

from atlas.retrieval.candidates import Scores, highest

# With fewer there is little to choose between.
FEW_DOCUMENTS = 14
# A candidate that is this far behind another in the first stage counts for about a third of it.
_FADING = 0.2
_REPEAT_PENALTY, _MOST_REPEATS = 3.0, 2


def by_document(logits: Scores, candidates: Scores, documents: Mapping[int, str]) -> Scores:
    """A passage gains where its document has other good candidates, and loses for each better one of them.

    So a chapter that dwells on the subject goes before a passing mention, and does not take every place.
    """
    weights = {number: math.exp(score / _FADING) for number, score in candidates.items()}
    totals: dict[str, float] = defaultdict(float)
    for number, weight in weights.items():
        totals[documents[number]] += weight
    supported = {
        number: logit + (math.log(totals[documents[number]] / weights[number]) if number in weights else 0)
        for number, logit in logits.items()
    }
    seen: Counter[str] = Counter()
    settled = {}
    for number, logit in highest(supported).items():
        settled[number] = logit - _REPEAT_PENALTY * min(seen[documents[number]], _MOST_REPEATS)
        seen[documents[number]] += 1
    return settled
