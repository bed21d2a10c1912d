"""Long work, such as an ingest or a model's download, which its caller can follow or give up on."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, NamedTuple, TypeVar

from ingest.progress import Progress, ignore

Result = TypeVar("Result")

_SECONDS_TO_TIDY = 5


class Stage(NamedTuple):
    """`total` is 0 where there is no telling how much there is to do."""

    name: str
    done: int = 0
    total: int = 0

    @property
    def share(self) -> float:
        return min(1, self.done / self.total) if self.total else 0


class Job(Generic[Result]):
    """It starts at once in a thread of its own, and goes on whether or not anyone waits for it.

    `work` is given a function to report to. `stage` is its latest report, and `listener` hears them all.
    """

    def __init__(self, work: Callable[[Progress], Result], listener: Progress = ignore) -> None:
        self.stage: Stage | None = None
        self._listener, self._is_interrupted = listener, False
        self._outcome: Future[Result] = Future()
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def has_ended(self, *, within: float = 0) -> bool:
        return bool(wait([self._outcome], within).done)

    def result(self) -> Result:
        """Wait for it, and raise what it raised. After Ctrl-C, the work stops at its next report and tidies up."""
        try:
            while not self.has_ended(within=1):  # On Windows, Ctrl-C does not end a wait that has no limit.
                pass
        except KeyboardInterrupt:
            self._is_interrupted = True
            self.has_ended(within=_SECONDS_TO_TIDY)
            raise
        return self._outcome.result()

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self._outcome.set_result(work(self._report))
        except BaseException as error:
            self._outcome.set_exception(error)

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._is_interrupted:
            raise KeyboardInterrupt
        self.stage = Stage(stage, done, total)
        self._listener(stage, done, total)
