"""The one path from a window to a ranking for each corpus: read the question, and rank each corpus for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from atlas.encoders import Encoders
from atlas.library import Edition, Scope
from atlas.parallel import Links
from atlas.retrieval.follow_ups import asks_for_an_aspect, cannot_stand_alone, context_signals, keeps_to_a_place
from atlas.retrieval.judging import speaks
from atlas.retrieval.linked import without_linked_duplicates
from atlas.retrieval.plans import Plan
from atlas.retrieval.profile import Linear, Profile, default_profile
from atlas.retrieval.questions import Query, parse_window
from atlas.retrieval.ranking import Ranking, rank
from atlas.retrieval.searcher import Searcher
from atlas.retrieval.window import Window

# The cosine of a plan's first line and the question. Questions on different subjects of one book stay under it.
_SAME_SUBJECT = 0.7
# Each parse is one more chance of a false answer, so the less likely ones must be surer.
_ON_TOPIC_AT_A_LATER_TRY = 0.75

# A query for each corpus.
Parse = list[Query]


@dataclass(frozen=True, slots=True)
class Retriever:
    encoders: Encoders
    profile: Profile = field(default_factory=default_profile)
    links: Links | None = None

    def searcher(self, scope: Scope, *, reranked: bool = True) -> Searcher:
        return Searcher(
            scope, self.profile, self.encoders.reranker if reranked and self.reranks(scope.edition) else None
        )

    def reranks(self, edition: Edition) -> bool:
        """On a first start the text comes before both models, and a question does not wait for them."""
        return edition.has_vectors or self.encoders.can_rerank()

    def retrieve(
        self,
        window: Window,
        scopes: Sequence[Scope],
        *,
        follows: bool | None = None,
        plan: Plan | None = None,
        reranked: bool = True,
        merge_linked: bool = True,
    ) -> list[Ranking]:
        """One ranking for each scope, under the likeliest parse that any of them answers.

        With `merge_linked`, a passage that a book and its linked translation both have is ranked in only one of them.
        """
        if reranked:
            self.encoders.start_loading({scope.edition.info.embedder for scope in scopes if scope.edition.has_vectors})
        searchers = [self.searcher(scope, reranked=reranked) for scope in scopes]
        tried = (_rank_each(parse, searchers, plan) for parse in self.parse(window, searchers, follows))
        rankings = next(tried)
        if reranked and not any(map(speaks, rankings)):
            sure = (other for other in tried if any(speaks(one, _ON_TOPIC_AT_A_LATER_TRY) for one in other))
            rankings = next(sure, rankings)
        return without_linked_duplicates(rankings, self.links) if merge_linked and self.links else rankings

    def parse(self, window: Window, searchers: Sequence[Searcher], follows: bool | None = None) -> list[Parse]:
        """The likeliest first. Each reads the question in the same way for every corpus."""
        editions, weights = [searcher.scope.edition for searcher in searchers], self.profile.weights
        titles = {edition.info.name: edition.names for edition in editions}
        parsed = [parse_window(window, edition, titles) for edition in editions]
        alone = [one.alone for one in parsed]
        led = [one.with_lead_in or one.alone for one in parsed]
        following = [one.with_previous or one.alone for one in parsed]
        typed = [one.as_typed or one.alone for one in parsed]
        if window.previous and follows:
            parses = [following]
        elif led != alone and _needs_context(weights.needs_lead_in, alone, led, searchers):
            parses = [led, alone]
        elif (
            window.previous
            and follows is None
            and (
                any(keeps_to_a_place(window.current, query) for query in following)
                or _needs_context(weights.follows, alone, following, searchers)
            )
        ):
            parses = [following, alone] if not all(map(cannot_stand_alone, alone)) else [following]
        else:
            may_follow = follows is None and any(map(asks_for_an_aspect, alone))
            parses = [alone, led, typed, following if may_follow else alone]
        return [parse for at, parse in enumerate(parses) if parse not in parses[:at]]


def _needs_context(decision: Linear, alone: Parse, with_context: Parse, searchers: Sequence[Searcher]) -> bool:
    """It is judged in the corpus that has most to do with the two together."""
    if any(query.opens or query.counted for query in alone):
        return False
    if all(map(cannot_stand_alone, alone)):
        return True
    signals = max(map(context_signals, alone, with_context, searchers), key=lambda one: one["coverage_together"])
    return bool(decision(signals) > 0)


def _rank_each(parse: Parse, searchers: Sequence[Searcher], plan: Plan | None) -> list[Ranking]:
    # A place belongs to the corpora that have it, and the others have nothing to say about it.
    is_placed = any(query.places for query in parse)
    return [
        Ranking(query, searcher.scope)
        if is_placed and not query.places
        else rank(with_plan(query, plan, searcher), searcher)
        for query, searcher in zip(parse, searchers, strict=True)
    ]


def with_plan(query: Query, plan: Plan | None, searcher: Searcher) -> Query:
    """Unless the plan is about something else."""
    texts = plan.texts_for(query.corpus) if plan and not query.opens else []
    if not texts:
        return query
    embedder = searcher.scope.edition.embedder
    vector = embedder.embed_question(texts[0])
    keeps_to_it = any(embedder.embed_question(own) @ vector >= _SAME_SUBJECT for own in query.texts)
    return query.model_copy(update={"planned": texts}) if keeps_to_it else query
