"""Runs dream in the background while nobody is using the app."""

import logging
import threading
from collections.abc import Callable

import streamlit as st

from atlas import AtlasError
from atlas.web.display import home_atlas

IDLE_SECONDS = 30 * 60

log = logging.getLogger(__name__)


class IdleWork:
    """Repeats for as long as the quiet lasts, since a conversation closes only hours after its last question."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()
        self._is_stopped = False
        self._timer: threading.Timer | None = None

    def postpone(self, work: Callable[[], object]) -> None:
        with self._lock:
            self._cancel()
            if self._is_stopped:
                return
            self._timer = threading.Timer(self._seconds, self._run, [work])
            self._timer.daemon = True
            self._timer.start()

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            self._cancel()

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _run(self, work: Callable[[], object]) -> None:
        self.postpone(work)
        try:
            work()
        except AtlasError as error:
            log.warning("Dream failed, and will be tried again. %s", error)


@st.cache_resource(show_spinner=False, on_release=IdleWork.stop)
def _idle_work() -> IdleWork:
    return IdleWork(IDLE_SECONDS)


def dream_when_idle() -> None:
    """Each page run counts as activity. A dream serves every owner, whoever was active last."""
    atlas = home_atlas()
    if atlas.settings.notebook:
        _idle_work().postpone(atlas.dream)
