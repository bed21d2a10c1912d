"""Nightly: each sitting that has ended becomes an episode, and its facts are counted."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime

from atlas.messages import say
from atlas.notebook.dream.digests import Digest, digest
from atlas.notebook.dream.model import Model
from atlas.notebook.dream.report import DreamReport
from atlas.notebook.dream.sittings import SILENCE, QuestionsSince, Sitting, unconsolidated
from atlas.notebook.facts import record_mention
from atlas.notebook.privacy import screened
from atlas.notebook.records import EpisodeQuestion, Outcome
from atlas.notebook.store import MINE, Store
from atlas.notebook.words import opening, stored_keys
from atlas.turn import AskedQuestion, new_id

MAX_EPISODES = 200
AT_A_TIME = 2

# Short enough that a pattern which quotes the question fits in a note.
_QUESTION_CHARACTERS = 160


def close_sittings(
    stores: Sequence[Store], questions_since: QuestionsSince, model: Model | None, now: datetime, report: DreamReport
) -> set[Store]:
    """Oldest first, whoever's they are. Returns the notebooks that still have some waiting."""
    found = [sitting for store in stores for sitting in unconsolidated(store, questions_since, now)]
    ended = sorted((sitting for sitting in found if now - sitting.ended >= SILENCE), key=lambda sitting: sitting.ended)
    waiting = ended[_close_in_order(ended[:MAX_EPISODES], model, report) :]
    report.conversations_waiting = len(waiting)
    return {sitting.store for sitting in waiting}


def _close_in_order(sittings: Sequence[Sitting], model: Model | None, report: DreamReport) -> int:
    """Returns how many are done. It stops at a failed call, since progress is recorded as a date."""

    def read(sitting: Sitting) -> tuple[list[AskedQuestion], Digest | None]:
        questions = _screened(sitting.questions) if sitting.store.settings()["learning_since"] else []
        return questions, digest(questions, model) if questions else None

    with ThreadPoolExecutor(AT_A_TIME) as workers:
        for start in range(0, len(sittings), AT_A_TIME):
            for position, (questions, found) in enumerate(
                workers.map(read, sittings[start : start + AT_A_TIME]), start
            ):
                if questions and found is None:
                    return position
                _save(sittings[position], questions, found, report)
                if found and not found.model:
                    report.notice(say("dream.unusable_reply" if model else "dream.no_model"))
    return len(sittings)


def _screened(questions: Sequence[AskedQuestion]) -> list[AskedQuestion]:
    """Done before the model reads them, so that it cannot restate a health detail in other words."""
    return [
        replace(asked, question=opening(text, _QUESTION_CHARACTERS))
        for asked in questions
        if (text := screened(asked.question))
    ]


def _save(sitting: Sitting, questions: list[AskedQuestion], found: Digest | None, report: DreamReport) -> None:
    with sitting.store.changing() as rows:
        if not rows.run(f"SELECT 1 FROM notebooks WHERE {MINE} AND learning_since IS NOT NULL"):
            return
        rows.insert("consolidated", conversation=sitting.conversation, until=sitting.ended)
        report.questions_refused += len(sitting.questions) - len(questions)
        if found is None:
            return
        rows.insert(
            "episodes",
            id=new_id(),
            conversation=sitting.conversation,
            started=sitting.started,
            ended=sitting.ended,
            summary=found.summary,
            outcome=_outcome(questions),
            sentiment=found.sentiment,
            intents=found.intents,
            questions=[_kept(asked) for asked in questions],
            model=found.model,
            text=found.searched,
            keys=stored_keys(found.searched),
        )
        new = sum(record_mention(rows, mention, sitting.ended) for mention in found.mentions)
    report.episodes += 1
    report.facts_new += new
    report.facts_repeated += len(found.mentions) - new


def _kept(asked: AskedQuestion) -> EpisodeQuestion:
    silent = asked.corpora if asked.status == "no_evidence" else asked.silent
    return EpisodeQuestion(text=asked.question, corpora=asked.corpora, silent=silent)


def _outcome(questions: Sequence[AskedQuestion]) -> Outcome:
    answered = [asked.status == "answered" for asked in questions]
    return "answered" if all(answered) else "partly_answered" if any(answered) else "unanswered"
