"""Runs a turn outside the page's script.

Streamlit abandons the script whenever a control changes or the page reloads. In a thread of its
own, a turn that has begun is finished and saved exactly once.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import streamlit as st

from atlas import Statement
from atlas.answering import Controls
from atlas.web.display import scroll_to, show, show_text, t

_POLL_SECONDS = 0.1


Work = Callable[[Controls], object]


class Job:
    def __init__(self, question: str, work: Work) -> None:
        self.question = question
        self.statements: list[Statement] = []
        self.progress: tuple[str, int, int] | None = None
        self._controls = Controls(self._receive, lambda *progress: setattr(self, "progress", progress))
        worker = ThreadPoolExecutor(1)
        self.future = worker.submit(work, self._controls)
        worker.shutdown(wait=False)

    def follow(self) -> None:
        """Show each statement as it passes the checks, until the work ends."""
        show("turn.pending", self.question)
        scroll_to("header.question", last=True)
        st.session_state.answer_is_new = True
        streamed, status = st.container(), st.empty()
        st.button(t("turn.stop"), key="stop", icon=":material/stop_circle:", on_click=self._controls.stop.set)
        shown = 0
        while wait([self.future], timeout=_POLL_SECONDS).not_done:
            for statement in self.statements[shown:]:
                with streamed:
                    show("turn.statement", statement, None)
                shown += 1
            with status:  # Streamlit notices a click only when the script draws.
                show_text(stage_of(*self.progress) if self.progress else t("ask.working"), "meta working")

    def _receive(self, statement: Statement) -> None:
        self.statements.append(statement)
        self.progress = None


def stage_of(stage: str, done: int, total: int) -> str:
    return t(f"stage.{stage.lower().replace(' ', '_')}") + (f", {min(1, done / total):.0%}" if total else "")


@st.cache_resource(show_spinner=False)
def _running(owner: str) -> dict[str, Job]:
    """One owner's, by conversation and not by session, so that a reloaded page finds its turn in progress."""
    return {}


def start_job(conversation: str, question: str, work: Work) -> None:
    _running(st.session_state.owner)[conversation] = Job(question, work)


def running_job(conversation: str) -> Job | None:
    """The job in progress, if any. One that has ended is forgotten, and its error raised."""
    job = _running(st.session_state.owner).get(conversation)
    if job and job.future.done():
        _running(st.session_state.owner).pop(conversation, None)
        job.future.result()
        return None
    return job
