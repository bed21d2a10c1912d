"""Studies, which are no turns: they neither read the window nor save anything."""

from collections.abc import Mapping, Sequence
from threading import Event

from pydantic import BaseModel

from atlas.answering import Controls, Statement, Withheld, answer
from atlas.api.home import Service, Within
from atlas.errors import AtlasError
from atlas.library import Scope, corpus_name
from atlas.messages import Language, Localized, say
from atlas.retrieval import Query, Ranked, Ranking, Window, gather_evidence
from atlas.studies import Study, Topic, Trace, study, trace
from ingest.progress import Progress, ignore

_EXPLAINED_PASSAGES = 8


class Explanation(BaseModel, frozen=True):
    """What a model says of a topic. Each statement has passed the checks of the `explain` mode."""

    statements: list[Statement]
    withheld: list[Withheld]
    notices: list[Localized]


class Studying(Service):
    def study(
        self,
        subject: str,
        corpora: Sequence[str],
        within: Within = None,
        size: int = 40,
        *,
        words: Mapping[str, Sequence[str]] | Sequence[str] | None = None,
    ) -> Study:
        """An outline of what each corpus has on a subject, with at most `size` quotes from each.

        `words` replaces the book's words that are taken for the subject: in every corpus, or by corpus.
        """
        with self._home.selected(corpora, within) as scopes:
            listed = [words] if isinstance(words, str) else words
            chosen = (
                {corpus_name(name): own for name, own in listed.items()}
                if isinstance(listed, Mapping)
                else {scope.edition.info.name: listed for scope in scopes if listed is not None}
            )
            return study(subject, scopes, self._home.retriever, size, chosen)

    def trace(self, name: str, corpus: str, within: Within = None, *, join: Sequence[Sequence[str]] = ()) -> Trace:
        """The bearers of a name, each with their scenes. Each of `join` lists the labels of bearers that are one."""
        with self._home.selected([corpus], within) as (scope,):
            return trace(name, scope, join)

    def explain_topic(
        self,
        study: Study,
        topic: Topic,
        language: Language = "en",
        *,
        stop: Event | None = None,
        progress: Progress = ignore,
    ) -> Explanation:
        """A few cited statements by the model, which reads only the passages that the topic quotes."""
        home, mode = self._home, self._home.mode("explain")
        if not home.model:
            raise AtlasError(say("study.needs_model"))
        home.rate_limit.count_question(home.owner)
        edition = home.edition(topic.corpus, topic.quotes[0].edition)
        question = say("study.explain_question", subject=study.subject, title=topic.title)[language]
        query = Query(corpus=topic.corpus, language=language, question=question, texts=[question])
        passages = (edition.texts.passages_over(one.document, one.start, one.end)[0] for one in topic.quotes)
        ranking = Ranking(query, Scope(edition), [Ranked(number, 1) for number in passages], 1)
        retrieval = mode.retrieval.model_copy(update={"fragments": _EXPLAINED_PASSAGES})
        evidence = gather_evidence(Window.of(question), [ranking], retrieval, home.retriever)
        found = answer(mode, evidence, home.encoders, home.model, Controls(ignore, progress, stop or Event()))
        return Explanation(statements=found.statements, withheld=found.withheld, notices=found.notices)
