"""Rankings to what a search returns and what a turn shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from atlas.encoders import Encoders
from atlas.library import CorpusInfo, Edition, Quote, Scope
from atlas.messages import Localized, say
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.judging import Confidence, best_confidence
from atlas.retrieval.marking import mark
from atlas.retrieval.notices import reading_notices, silence_notices
from atlas.retrieval.questions import Query
from atlas.retrieval.ranking import Ranking
from atlas.retrieval.retriever import Retriever
from atlas.retrieval.sources import check_wording
from atlas.retrieval.terms import TermReport, look_up_term, term_asked_about
from atlas.retrieval.window import Window
from atlas.retrieval.wordings import WordingReport
from modes import Retrieval

_NEAREST = 3


@dataclass(slots=True)
class Evidence:
    """All that retrieval found for one window. Fragments are grouped by corpus, best first.

    `confidences` has each corpus that is not silent. `term` is the one asked about, if any was recognised.
    `names` are what the books are called. `consulted` are linked copies in which a wording was checked.
    """

    window: Window
    editions: list[CorpusInfo]
    retrieval: Retrieval
    queries: list[Query]
    notices: list[Localized]
    within: dict[str, list[str]]
    names: list[str]
    fragments: list[Fragment] = field(default_factory=list)
    nearest: list[Fragment] = field(default_factory=list)
    confidences: dict[str, Confidence] = field(default_factory=dict)
    term: str | None = None
    terms: list[TermReport] = field(default_factory=list)
    wordings: list[WordingReport] = field(default_factory=list)
    consulted: list[CorpusInfo] = field(default_factory=list)
    follows: bool | None = None
    seconds: float = 0.0

    @property
    def silent(self) -> list[str]:
        return [info.name for info in self.editions if info.name not in self.confidences]

    @property
    def confidence(self) -> Confidence | None:
        return best_confidence(self.confidences.values())

    def by_corpus(self) -> dict[str, list[Fragment]]:
        grouped: dict[str, list[Fragment]] = {}
        for fragment in self.fragments:
            grouped.setdefault(fragment.corpus, []).append(fragment)
        return grouped


def search(rankings: Sequence[Ranking], count: int) -> list[Fragment]:
    """Corpora that address the question take turns, so that a large one cannot crowd out a small one."""
    addressing = [ranking for ranking in rankings if ranking.confidence] or rankings
    turns = zip_longest(*(ranking.fragments(count) for ranking in addressing))
    fragments = [fragment for turn in turns for fragment in _best_first(filter(None, turn))]
    if len(fragments) < count and len(addressing) < len(rankings):
        fragments += _best_first(f for ranking in rankings if not ranking.confidence for f in ranking.fragments(count))
    return _best_first(fragments[:count])


def continued(
    rankings: Sequence[Ranking], shown: Sequence[Fragment], count: int, skip: int, retriever: Retriever
) -> list[Fragment]:
    """The fragments that come after those shown, with their sentences marked. Corpora take turns."""
    turns = zip_longest(*([(ranking, f) for f in ranking.fragments(skip + count, shown)] for ranking in rankings))
    wanted = [pair for turn in turns for pair in turn if pair][skip : skip + count]
    reranker, weights = retriever.encoders.reranker(), retriever.weights.sentences
    return [mark(ranking, [fragment], reranker, weights)[0] for ranking, fragment in wanted]


def gather_evidence(
    window: Window, rankings: Sequence[Ranking], retrieval: Retrieval, retriever: Retriever
) -> Evidence:
    """Each corpus answers on its own, and each may be silent."""
    editions, reranker = [ranking.scope.edition for ranking in rankings], retriever.encoders.reranker()
    evidence = Evidence(
        window,
        [edition.info for edition in editions],
        retrieval,
        [ranking.query for ranking in rankings],
        notices=limitations(editions, retriever.encoders) + reading_notices(rankings),
        within={ranking.query.corpus: ranking.scope.parts for ranking in rankings if ranking.scope.parts},
        names=[name for edition in editions for name in edition.names],
    )
    shown = {}
    for ranking in rankings:
        ranked = ranking.related(retrieval.fragments)
        found = _look_up(evidence, ranking, ranked, retriever)
        if fragments := _with_passages_of(found, ranked, ranking, retrieval.fragments):
            shown[ranking.query.corpus] = mark(ranking, fragments, reranker, retriever.weights.sentences)
            evidence.confidences[ranking.query.corpus] = (
                "firm" if found and _is_certain(evidence) else ranking.confidence or "doubtful"
            )
    # A corpus that is sure speaks before one that is not. Otherwise they keep the order in which they were chosen.
    in_order = sorted(shown, key=lambda name: evidence.confidences[name] != "firm")
    evidence.fragments = [fragment for name in in_order for fragment in shown[name]]
    evidence.nearest = [] if shown else search(rankings, _NEAREST)
    for ranking in rankings:
        if ranking.answered_in in shown:
            evidence.confidences.setdefault(ranking.query.corpus, evidence.confidences[ranking.answered_in or ""])
            evidence.notices.append(say("link.answered_once", corpus=ranking.answered_in, other=ranking.query.corpus))
    evidence.notices += silence_notices(evidence.editions, evidence.confidences)
    return evidence


def limitations(editions: Sequence[Edition], encoders: Encoders) -> list[Localized]:
    """Whatever makes a search of these editions less than it should be."""
    unfinished = [say("notice.keywords_only", corpus=e.info.name) for e in editions if not e.has_vectors]
    slow = [encoders.reranker().notice, *(edition.embedder.notice for edition in editions if edition.has_vectors)]
    return unfinished + list(dict.fromkeys(filter(None, slow)))


def _best_first(fragments: Iterable[Fragment]) -> list[Fragment]:
    return sorted(fragments, key=lambda fragment: -fragment.score)


def _look_up(evidence: Evidence, ranking: Ranking, ranked: Sequence[Fragment], retriever: Retriever) -> list[Quote]:
    """Scans the whole text for what the mode needs besides the ranking."""
    found = []
    if "wording" in evidence.retrieval.lookups:
        selected = [info.name for info in evidence.editions]
        # A place that is cited beside a quotation may be wrong, so it does not limit the check.
        scope = Scope(ranking.scope.edition, ranking.scope.parts)
        checked = check_wording(evidence.window.current, scope, retriever, selected)
        evidence.wordings.append(checked)
        if checked.checked_in and retriever.links:
            evidence.consulted.append(retriever.links.library.published(checked.checked_in).info)
        found += checked.probable_source or [m.quote for m in checked.matches if not checked.checked_in]
    if (
        "term" in evidence.retrieval.lookups
        and ranking.scores
        and not ranking.answered_in
        and (term := term_asked_about(ranking.query))
    ):
        evidence.term = term
        if report := look_up_term(term, ranking.query, ranking.scope, ranked, retriever.encoders.reranker()):
            evidence.terms.append(report)
            found += report.definitions or ([] if ranked else [report.first_use])
    return found


def _is_certain(evidence: Evidence) -> bool:
    """What a lookup finds is in the text, except for a source that is only probable."""
    return not (evidence.wordings and evidence.wordings[-1].probable_source and not evidence.wordings[-1].matches)


def _with_passages_of(quotes: Sequence[Quote], ranked: list[Fragment], ranking: Ranking, count: int) -> list[Fragment]:
    """What a lookup found comes first, and is never cut; ranked fragments fill the places left."""
    texts = ranking.scope.edition.texts
    numbers = dict.fromkeys(n for quote in quotes for n in texts.passages_over(quote.document, quote.start, quote.end))
    found = list(map(ranking.fragment, numbers))
    others = [fragment for fragment in ranked if not any(map(fragment.overlaps, found))]
    return [*found, *others[: max(0, count - len(found))]]
