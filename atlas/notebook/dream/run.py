"""The order of a run."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from atlas.answering import Endpoint
from atlas.notebook.dream.embedding import embed_missing
from atlas.notebook.dream.episodes import close_sittings
from atlas.notebook.dream.model import Model
from atlas.notebook.dream.patterns import review_corpora
from atlas.notebook.dream.report import DreamReport
from atlas.notebook.dream.sittings import QuestionsSince
from atlas.notebook.dream.tidying import archive_unused, summarise_and_merge
from atlas.notebook.facts import fade_facts
from atlas.notebook.scope import MINE, Scope


def run_dream(
    scopes: Sequence[Scope], questions_since: QuestionsSince, endpoint: Endpoint | None, now: datetime
) -> DreamReport:
    report = DreamReport(notebooks=len(scopes))
    model = Model(endpoint, report) if endpoint else None
    behind = close_sittings(scopes, questions_since, model, now, report)
    # A conversation still waiting may confirm a fact, or belong to the week under review.
    up_to_date = [scope for scope in scopes if scope not in behind]
    review_corpora(list(_still_enabled(up_to_date)), now, report)
    for scope in _still_enabled(up_to_date):
        with scope.changing() as rows:
            report.facts_faded += fade_facts(rows, now)
    for scope in _still_enabled(scopes):
        embed_missing(scope, now, report)
        archive_unused(scope, now, report)
        summarise_and_merge(scope, model, now, report)
        scope.query(f"UPDATE notebooks SET last_dream = :now WHERE {MINE}", now=now)
    return report


def _still_enabled(scopes: Sequence[Scope]) -> Iterator[Scope]:
    """A run can be long, and disabling takes effect during it."""
    return (scope for scope in scopes if scope.is_enabled())
