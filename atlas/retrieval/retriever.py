"""The one path from a window to ranked passages: read, gather, measure, rank, judge."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import mean

from atlas.encoders import Encoders
from atlas.library import Scope
from atlas.parallel import Links
from atlas.retrieval.candidates import Searcher, gather
from atlas.retrieval.features import measure, rerank
from atlas.retrieval.follow_ups import cannot_lean, cannot_stand_alone, is_about_the_present, leaning_signals
from atlas.retrieval.judging import is_titled_by_the_question, judge, question_signals
from atlas.retrieval.linked import answered_once
from atlas.retrieval.plans import Plan
from atlas.retrieval.questions import Query, read_window
from atlas.retrieval.ranking import Ranking, opened, order_of, ranked, shortlist, unread_last
from atlas.retrieval.weights import Weights, fitted_weights
from atlas.retrieval.window import Window

# Cosines of a plan's first line and the question. Questions on different subjects of one book stay under the first.
_SAME_SUBJECT, _SAME_QUESTION = 0.7, 0.85


@dataclass(frozen=True, slots=True)
class Retriever:
    encoders: Encoders
    weights: Weights = field(default_factory=fitted_weights)
    links: Links | None = None

    def rank(
        self,
        window: Window,
        scopes: Sequence[Scope],
        *,
        follows: bool | None = None,
        plan: Plan | None = None,
        reranked: bool = True,
        once: bool = True,
    ) -> list[Ranking]:
        """One ranking for each scope. Without the reranker nothing is judged.

        With `once`, a passage that a book and its linked translation both have is ranked in only one of them.
        """
        if reranked:
            self.encoders.start_loading({scope.edition.info.embedder for scope in scopes if scope.edition.has_vectors})
        searchers = list(map(Searcher, scopes))
        queries = self.read(window, searchers, follows)
        if plan:
            queries = [_with_plan(query, plan, searcher) for query, searcher in zip(queries, searchers, strict=True)]
        # A place belongs to the corpora that have it, and the others have nothing to say about it.
        is_placed = any(query.places for query in queries)
        rankings = [
            Ranking(query, searcher.scope) if is_placed and not query.places else self._rank(query, searcher, reranked)
            for query, searcher in zip(queries, searchers, strict=True)
        ]
        return answered_once(rankings, self.links) if once and self.links else rankings

    def read(self, window: Window, searchers: Sequence[Searcher], follows: bool | None = None) -> list[Query]:
        """The question is read in the same way for every corpus: as a follow-up, with its story, or alone."""
        editions = [searcher.scope.edition for searcher in searchers]
        names = [name for edition in editions for name in edition.names]
        readings = [read_window(window, edition, names) for edition in editions]
        alone = [reading.alone for reading in readings]
        told = [reading.with_story or reading.alone for reading in readings]
        following = [reading.with_previous or reading.alone for reading in readings]
        if window.previous and follows:
            return following
        if told != alone and self._leans(alone, told, searchers):
            return told
        # A story names a place even for a question that does not lean on it.
        standing = [a.model_copy(update={"places": t.places}) for a, t in zip(alone, told, strict=True)]
        return (
            following if window.previous and follows is None and self._leans(alone, following, searchers) else standing
        )

    def _leans(self, alone: Sequence[Query], leaning: Sequence[Query], searchers: Sequence[Searcher]) -> bool:
        if any(map(cannot_lean, alone)):
            return False
        if all(map(cannot_stand_alone, alone)):
            return True
        signals = map(leaning_signals, alone, leaning, searchers)
        return mean(float(self.weights.follows(one)) for one in signals) > 0

    def _rank(self, query: Query, searcher: Searcher, reranked: bool) -> Ranking:
        scope = searcher.scope.narrowed(query.places)
        if not scope.size or (query.missing and query.opens and not query.places):
            return Ranking(query, scope)
        if query.opens:
            return opened(query, scope)
        candidates = gather(query, Searcher(scope) if query.places else searcher)
        features = measure(candidates)
        ranker = self.weights.planned if query.planned else self.weights.plain
        if not reranked:
            return ranked(candidates, features, ranker.shortlist(features), [], None)
        read = shortlist(candidates, ranker.shortlist(features))
        columns, judgements = rerank(candidates, read, self.encoders.reranker())
        features |= columns
        logits = unread_last(ranker.reranked(features), read)
        first = order_of(candidates, logits)[0]
        signals = question_signals(candidates, features, self.weights.plain.reranked(features), logits, first)
        confidence = judge(signals, self.weights)
        if not confidence and query.planned and _closeness(query, query.planned[0], searcher) >= _SAME_QUESTION:
            # The same question in the book's language may be understood where the user's words were not.
            text, language = query.planned[0], scope.edition.info.language
            restated = Query(corpus=query.corpus, language=language, question=text, places=query.places, texts=[text])
            confidence = "doubtful" if self._rank(restated, searcher, reranked).confidence else None
        if confidence and is_titled_by_the_question(candidates, first):
            confidence = "firm"
        if candidates.verbatim:
            confidence = "firm" if query.phrase else confidence or "doubtful"
        ranking = ranked(candidates, features, logits, read, None if is_about_the_present(query) else confidence)
        return replace(ranking, judgements=judgements)


def _with_plan(query: Query, plan: Plan, searcher: Searcher) -> Query:
    """Unless the plan is about something else."""
    texts = [] if query.opens else plan.texts_for(query.corpus)
    keeps_to_it = texts and _closeness(query, texts[0], searcher) >= _SAME_SUBJECT
    return query.model_copy(update={"planned": texts}) if keeps_to_it else query


def _closeness(query: Query, text: str, searcher: Searcher) -> float:
    embedder = searcher.scope.edition.embedder
    vector = embedder.embed_question(text)
    return max(float(embedder.embed_question(own) @ vector) for own in query.texts)
