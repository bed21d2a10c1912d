"""Runs a turn outside the page's script.

Streamlit abandons the script whenever a control changes or the page reloads. In a thread of its
own, a turn that has begun is finished and saved exactly once.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import streamlit as st

from atlas import Statement
from atlas.answering import OnStatement
from atlas.web.display import scroll_to, show, t

_POLL_SECONDS = 0.1


class Job:
    def __init__(self, question: str, work: Callable[[OnStatement], object]) -> None:
        self.question = question
        self.statements: list[Statement] = []
        worker = ThreadPoolExecutor(1)
        self.future = worker.submit(work, self.statements.append)
        worker.shutdown(wait=False)

    def follow(self) -> None:
        """Show each statement as it passes the checks, until the work ends."""
        show("turn.pending", self.question)
        scroll_to("header.question", last=True)
        st.session_state.answer_is_new = True
        streamed, heartbeat = st.container(), st.empty()
        shown = 0
        with st.spinner(t("ask.working")):
            while wait([self.future], timeout=_POLL_SECONDS).not_done:
                for statement in self.statements[shown:]:
                    with streamed:
                        show("turn.statement", statement, None)
                    shown += 1
                heartbeat.empty()  # Streamlit notices a click only when the script draws.


@st.cache_resource(show_spinner=False)
def _running(owner: str) -> dict[str, Job]:
    """One owner's, by conversation and not by session, so that a reloaded page finds its turn in progress."""
    return {}


def start_job(conversation: str, question: str, work: Callable[[OnStatement], object]) -> None:
    _running(st.session_state.owner)[conversation] = Job(question, work)


def running_job(conversation: str) -> Job | None:
    """The job in progress, if any. One that has ended is forgotten, and its error raised."""
    job = _running(st.session_state.owner).get(conversation)
    if job and job.future.done():
        _running(st.session_state.owner).pop(conversation, None)
        job.future.result()
        return None
    return job
