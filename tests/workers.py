"""What the fault tests run in other processes."""

import os
import resource
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import atlas as package
from atlas import Atlas
from tests.processes import run_command

PRUNING = "¿Cuándo se podan los manzanos?"
_SOURCE = str(Path(package.__file__).parent)


def killed_at(point, delay, counted, work, *arguments):
    """Die `delay` seconds after Atlas's own code starts or ends its `point`-th call, so also inside native code.

    With no point the work is finished, and the number of points is written to `counted`.
    """
    calls = 0

    def count(frame, event, _):
        nonlocal calls
        name = frame.f_code.co_filename
        # Only the modules that write: the others make thousands of calls at which a kill is all one.
        if name.startswith(_SOURCE) and any(
            part in name for part in ("stor", "publish", "vector", "database", "cli", "notebook")
        ):
            calls += 1
            if calls == point:
                timer = threading.Timer(delay, os.kill, [os.getpid(), signal.SIGKILL])
                timer.start()
                if not delay:
                    timer.join()

    sys.setprofile(count)
    threading.setprofile(count)
    with suppress(SystemExit):
        work(*arguments)
    sys.setprofile(None)
    if point is not None:
        os.kill(os.getpid(), signal.SIGKILL)
    Path(counted).write_text(str(calls))


def with_little_room(largest_file, arguments, streams):
    """A limit on the size of files fails a write as a full disk does, and needs no privileges."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    run_command(arguments, streams)


def ask_in_threads(home, askers, turns):
    atlas = Atlas(home)

    def ask(asker):
        for number in range(turns):
            atlas.for_owner(f"owner-{asker % 2}").ask(f"manzanos {asker} {number}", ["libro"], conversation=f"c{asker}")

    with ThreadPoolExecutor(len(askers)) as threads:
        list(threads.map(ask, askers))


def replace_and_remove(home, paths):
    atlas = Atlas(home)
    for path in paths:
        atlas.ingest("libro", [path], language="es")
        edition = atlas.ingest("libro", [paths[0]], language="es").edition
        while edition not in atlas.transcript.cited_editions("libro"):
            time.sleep(0.05)
        atlas.remove("libro")
