"""A window and some corpora to fragments, or to none."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from atlas.encoders import Embedder, Reranker
from atlas.library import CorpusInfo, Edition, Quote, Scope
from atlas.retrieval.candidates import POOL
from atlas.retrieval.fragments import Fragment
from atlas.retrieval.phrases import bare
from atlas.retrieval.questions import Dependence, dependence, question_language
from atlas.retrieval.ranking import Ranking
from atlas.retrieval.terms import TermReport, look_up_term, named_term, term_asked_about
from atlas.retrieval.window import Window
from atlas.retrieval.wordings import WordingReport, check_wording, heading_with
from atlas.wording import Localized, say
from modes import Lookup, Retrieval

# A fragment is shown if it scores as related, or is nearly as good as the best there is.
_RELATED = 0.075
_NEARLY_AS_GOOD = 0.6
_QUESTION_PENALTY = 3.0


@dataclass(slots=True)
class Evidence:
    """All that retrieval found for one window. Fragments are grouped by corpus, best first."""

    window: Window
    editions: list[CorpusInfo]
    retrieval: Retrieval
    searched_with_previous: bool
    notices: list[Localized]
    within: dict[str, list[str]]
    fragments: list[Fragment] = field(default_factory=list)
    silent: list[str] = field(default_factory=list)
    terms: list[TermReport] = field(default_factory=list)
    wordings: list[WordingReport] = field(default_factory=list)
    lookup_notices: dict[Lookup, list[Localized]] = field(default_factory=dict)
    seconds: float = 0.0

    def by_corpus(self) -> dict[str, list[Fragment]]:
        grouped: dict[str, list[Fragment]] = {}
        for fragment in self.fragments:
            grouped.setdefault(fragment.corpus, []).append(fragment)
        return grouped


def search(window: Window, scopes: Sequence[Scope], count: int, *, rerank: bool) -> list[Fragment]:
    """Corpora that address the question take turns, so that a large one cannot crowd out a small one."""
    taking_turns: list[list[Fragment]] = []
    others: list[Fragment] = []
    for scope in scopes:
        ranking = Ranking(window, scope, max(count, POOL))
        top = ranking.fragments(ranking.order(count) if rerank else ranking.unread_order(count))
        if not rerank or len(scopes) == 1 or ranking.addresses_question:
            taking_turns.append(top)
        else:
            others += top
    in_turns = [fragment for turn in zip_longest(*taking_turns) for fragment in _best_first(filter(None, turn))]
    return _best_first([*in_turns, *_best_first(others)][:count])


def _best_first(fragments: Iterable[Fragment]) -> list[Fragment]:
    return sorted(fragments, key=lambda fragment: -fragment.score)


def gather_evidence(window: Window, scopes: Sequence[Scope], retrieval: Retrieval) -> Evidence:
    """Each corpus is searched on its own, and each may be silent."""
    started = time.perf_counter()
    editions = [scope.edition for scope in scopes]
    evidence = Evidence(
        window,
        [edition.info for edition in editions],
        retrieval,
        searched_with_previous=dependence(window) is not Dependence.NONE,
        notices=limitations(editions),
        within={scope.edition.info.name: scope.parts for scope in scopes if scope.parts},
    )
    evidence.notices += [
        say("notice.within", corpus=name, parts="; ".join(parts)) for name, parts in evidence.within.items()
    ]
    for scope in scopes:
        ranking = Ranking(window, scope)
        ranked = _related(ranking, retrieval.fragments) if ranking.addresses_question else []
        found = _look_up_wording(evidence, scope) if "wording" in retrieval.lookups else []
        if "term" in retrieval.lookups:
            found += _look_up_term(evidence, scope, ranked)
        if fragments := _with_passages_of(found, ranked, ranking, retrieval.fragments):
            evidence.fragments += score_sentences(ranking.question, fragments)
        else:
            evidence.silent.append(scope.edition.info.name)
    if evidence.fragments:
        silent = (info for info in evidence.editions if info.name in evidence.silent)
        named = (info.name if info.title == info.name else f"{info.title} ({info.name})" for info in silent)
        evidence.notices += [say("notice.silent", corpus=name) for name in named]
    elif window.previous and dependence(window) is not Dependence.FULL:
        evidence.notices.append(say("notice.judged_alone"))
    evidence.seconds = time.perf_counter() - started
    return evidence


def limitations(editions: Sequence[Edition]) -> list[Localized]:
    """Whatever makes a search of these editions less than it should be."""
    unfinished = [say("notice.keywords_only", corpus=e.info.name) for e in editions if not e.has_vectors]
    slow = [Reranker().notice, *(Embedder(e.info.embedder).notice for e in editions if e.has_vectors)]
    return unfinished + list(dict.fromkeys(filter(None, slow)))


def score_sentences(question: str, fragments: Sequence[Fragment]) -> list[Fragment]:
    texts = [fragment.text_of(sentence) for fragment in fragments for sentence in fragment.sentences]
    # A text that repeats the question looks most relevant of all, and answers nothing.
    logits = zip(texts, map(float, Reranker().score(question, texts)), strict=True)
    scores = iter([round(logit - _QUESTION_PENALTY * text.rstrip("\"”»’'").endswith("?"), 2) for text, logit in logits])
    return [
        fragment.model_copy(
            update={"sentences": [s.model_copy(update={"score": next(scores)}) for s in fragment.sentences]}
        )
        for fragment in fragments
    ]


def _related(ranking: Ranking, count: int) -> list[Fragment]:
    scores = ranking.order(count, read_all=True)
    floor = min(_RELATED, max(scores.values()) * _NEARLY_AS_GOOD)
    return ranking.fragments({number: score for number, score in scores.items() if score >= floor})


def _look_up_wording(evidence: Evidence, scope: Scope) -> list[Quote]:
    edition = scope.edition
    question, corpus = evidence.window.current, edition.info.name
    report = check_wording(question, scope)
    evidence.wordings.append(report)
    notices = evidence.lookup_notices.setdefault("wording", [])
    if report.checked != (bare(question) or question):
        notices.append(say("notice.only_quoted", wording=report.checked))
    if report.verdict != "exact" and (ref := heading_with(report.checked, edition)):
        notices.append(say("notice.in_heading", corpus=corpus, ref=ref))
    elif report.verdict == "absent" and question_language(report.checked) != edition.info.language:
        notices.append(say("notice.other_language", corpus=corpus))
    return [match.quote for match in report.matches]


def _look_up_term(evidence: Evidence, scope: Scope, ranked: Sequence[Fragment]) -> list[Quote]:
    window, corpus = evidence.window, scope.edition.info.name
    leans = dependence(window) is Dependence.FULL and not named_term(window.current)
    question = window.previous if window.previous and leans else window.current
    asked = term_asked_about(question)
    report = look_up_term(asked, question, scope, ranked) if asked else None
    notices = evidence.lookup_notices.setdefault("term", [])
    if report is None:
        if ranked:
            notices.append(say("notice.term_absent", term=asked, corpus=corpus) if asked else say("notice.no_term"))
        return []
    evidence.terms.append(report)
    if not report.definitions:
        notices.append(say("notice.term_undefined", term=report.term, corpus=corpus))
    return report.definitions or ([] if ranked else [report.first_use])


def _with_passages_of(quotes: Sequence[Quote], ranked: list[Fragment], ranking: Ranking, count: int) -> list[Fragment]:
    """What a lookup found comes first, and is never cut; ranked fragments fill the places left."""
    texts = ranking.edition.texts
    numbers = dict.fromkeys(n for quote in quotes for n in texts.passages_over(quote.document, quote.start, quote.end))
    others = [fragment for fragment in ranked if fragment.passage not in numbers]
    return [*ranking.fragments(ranking.scored(list(numbers))), *others[: max(0, count - len(numbers))]]
