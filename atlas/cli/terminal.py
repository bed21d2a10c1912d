"""Data goes to standard output and everything else to standard error, always as plain text."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from atlas.jobs import Job, Result
from atlas.rendering.escaping import as_json, printable
from ingest import Progress

_READING_WIDTH = 100


def plain(text: str, style: str = "") -> Text:
    """No markup is read in it, and no control character can drive the terminal."""
    return Text(printable(text), style)


def write(*lines: Text | str) -> None:
    """Wrapped for a person; left on one line for a pipe, where it will be searched."""
    console = Console(highlight=False)
    for line in lines:
        text = plain(line) if isinstance(line, str) else line
        console.print(text, soft_wrap=not console.is_terminal, width=min(console.width, _READING_WIDTH))


def write_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False, show_header=bool(headers))
    for header in headers:
        table.add_column(plain(header), overflow="fold")
    for row in rows:
        table.add_row(*(plain(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def write_json(data: object, *, one_line: bool = False) -> None:
    print(as_json(data, one_line=one_line), flush=True)


def write_json_list(items: Iterable[object]) -> None:
    """As `write_json` writes a list, but each item as it comes."""
    before = "["
    for item in items:
        print(before, as_json([item])[2:-2], sep="\n", end="")
        before = ","
    print("[]" if before == "[" else "\n]", flush=True)


def write_list(data: object, headers: list[str], rows: Sequence[Sequence[object]], empty: str, as_json: bool) -> None:
    """`empty` is what to say if there are no rows."""
    if as_json:
        write_json(data)
    elif rows:
        write_table(headers, rows)
    else:
        report(empty)


def write_outcome(data: object, message: str, as_json: bool) -> None:
    if as_json:
        write_json(data)
    else:
        report(message)


def report(message: str) -> None:
    print(plain(message).plain, file=sys.stderr)


@contextmanager
def stop_on_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event, so that a turn can end and be saved. A second one ends the program."""
    stop, earlier = threading.Event(), signal.getsignal(signal.SIGINT)

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, earlier)
        stop.set()

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, earlier)


def run_job(work: Callable[[Progress], Result]) -> Result:
    with progress_bar() as progress:
        return Job(work, progress).result()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    tasks: dict[str, bars.TaskID] = {}
    logged_tenth = 0

    def advance(stage: str, done: int, total: int) -> None:
        nonlocal logged_tenth
        if stage not in tasks:
            for finished in tasks.values():
                bar.update(finished, visible=False)
            tasks[stage], logged_tenth = bar.add_task(stage, total=total or None), 0
            bar.start()
        bar.update(tasks[stage], completed=done)
        seconds_left = bar.tasks[-1].time_remaining
        # A log cannot show a bar, so a long stage gets a line for each tenth.
        if not console.is_terminal and seconds_left and seconds_left > 2 and 10 * done // total > logged_tenth:
            logged_tenth = 10 * done // total
            report(f"{stage}: {done / total:.0%}, about {seconds_left:.0f} s left")

    bar = bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=sys.stdout.isatty()
    )
    try:
        yield advance
    finally:
        if console.is_terminal:
            bar.stop()
