"""What a turn says about where it searched, and about the corpora that gave it little or nothing."""

from collections.abc import Mapping, Sequence
from itertools import islice

from atlas.library import CorpusInfo, Edition
from atlas.library.notation import is_renumbered
from atlas.messages import Localized, say
from atlas.retrieval.judging import Confidence
from atlas.retrieval.ranking import Ranking
from ingest.drafts import SECTION_SEPARATOR

_MOST_CONTENTS = 40


def reading_notices(rankings: Sequence[Ranking]) -> list[Localized]:
    notices = []
    found_elsewhere = {place for ranking in rankings for place in ranking.query.places}
    for ranking in rankings:
        query, scope = ranking.query, ranking.scope
        if scope.parts:
            notices.append(say("notice.within", corpus=query.corpus, parts="; ".join(scope.parts)))
        if query.places and not scope.size:
            notices.append(say("notice.place_outside", place="; ".join(query.places)))
        notices += [
            say("notice.no_such_place", corpus=query.corpus, place=place)
            for place in query.missing
            if place not in found_elsewhere
        ]
        notices += [say("notice.renumbered", ref=place) for place in query.places if is_renumbered(place)]
        if query.opens and not (query.places or query.missing):
            notices.append(_contents(scope.edition))
    return notices


def silence_notices(editions: Sequence[CorpusInfo], confidences: Mapping[str, Confidence]) -> list[Localized]:
    """Only where the corpora differ: otherwise the turn's status and confidence say it."""
    has_firm = "firm" in confidences.values()
    notices = []
    for info in editions if confidences else ():
        named = info.name if info.title == info.name else f"{info.title} ({info.name})"
        if info.name not in confidences:
            notices.append(say("notice.silent", corpus=named))
        elif has_firm and confidences[info.name] == "doubtful":
            notices.append(say("notice.doubtful_corpus", corpus=named))
    return notices


def _contents(edition: Edition) -> Localized:
    """The coarsest level of headings that divides the book."""
    paths = [heading.split(SECTION_SEPARATOR) for heading in edition.headings.texts]
    levels = (dict.fromkeys(path[depth] for path in paths if path[depth:]) for depth in range(max(map(len, paths))))
    entries = next((level for level in levels if len(level) > 1), dict.fromkeys(paths[0][-1:]))
    listed = "; ".join(islice(entries, _MOST_CONTENTS)) + ("; …" if len(entries) > _MOST_CONTENTS else ".")
    return say("notice.contents", title=edition.info.title, entries=listed)
