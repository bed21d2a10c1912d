"""A book and its translation are searched apart, and then answer as one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from atlas.parallel import Alignment, Links
from atlas.retrieval.judging import best_confidence
from atlas.retrieval.ranking import Ranking

_CARRIED = 40


def answered_once(rankings: Sequence[Ranking], links: Links) -> list[Ranking]:
    by_name = {ranking.query.corpus: ranking for ranking in rankings}
    for translation, original in links.all().items() if len(by_name) > 1 else ():
        pair = [by_name[name] for name in (original, translation) if name in by_name]
        if len(pair) == 2 and all(one.scope.edition.has_vectors and not one.answered_in for one in pair):
            # The copy in the question's own language leads.
            lead, other = sorted(pair, key=lambda one: one.scope.edition.info.language != one.query.language)
            merged = _merged(lead, other, links.between(translation, original))
            by_name |= {ranking.query.corpus: ranking for ranking in merged}
    return list(by_name.values())


def _merged(lead: Ranking, other: Ranking, alignment: Alignment) -> tuple[Ranking, Ranking]:
    """A passage of `lead` takes its counterpart's score if that is better. `other` keeps what has no counterpart."""
    if not other.confidence:
        return lead, replace(other, scores={}, candidates=None, answered_in=lead.query.corpus)
    scores, unpaired = dict(lead.scores) if lead.confidence else {}, {}
    for number, score in islice(other.scores.items(), _CARRIED):
        if counterparts := _counterparts(number, other, lead, alignment):
            best = max(counterparts, key=lambda one: scores.get(one, 0))
            scores[best] = max(score, scores.get(best, 0))
        else:
            unpaired[number] = score
    is_carried = next(iter(other.scores)) not in unpaired
    confidence = best_confidence([lead.confidence, other.confidence if is_carried else None])
    in_order = dict(sorted(scores.items(), key=lambda pair: -pair[1])) if confidence else lead.scores
    query = lead.query.model_copy(update={"missing": []}) if other.query.places else lead.query
    return (
        replace(lead, query=query, scores=in_order, confidence=confidence),
        replace(
            other,
            scores=unpaired,
            candidates=None,
            confidence=None if is_carried else other.confidence,
            answered_in=lead.query.corpus,
        ),
    )


def _counterparts(number: int, source: Ranking, target: Ranking, alignment: Alignment) -> list[int]:
    passage, texts, inside = (
        source.scope.edition.texts.passage(number),
        target.scope.edition.texts,
        target.scope.passages,
    )
    quotes = alignment.counterparts(source.scope.edition.quote(passage.document, passage.start, passage.end))
    numbers = (n for quote in quotes for n in texts.passages_over(quote.document, quote.start, quote.end))
    return [n for n in numbers if inside is None or n in inside]
