"""Times `make run` in a fresh copy of each checkout, with empty caches: to the first page, and until all is ready.

python -m benchmarks.first_start . OTHER_CHECKOUT

It needs Linux, where the processor time of a running family of processes can be read.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

_SAMPLES = 2


def main() -> None:
    with sync_playwright() as playwright:
        installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=installed)
        for checkout in sys.argv[1:]:
            with TemporaryDirectory() as folder, browser.new_context(locale="en-GB") as context:
                _measure(checkout, Path(folder), context.new_page())


def _measure(checkout: str, folder: Path, page: Page) -> None:
    subprocess.run(["git", "clone", "--quiet", checkout, folder / "atlas"], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    empty = {name: str(folder / name) for name in ("ATLAS_HOME", "XDG_CACHE_HOME", "HF_HOME")}
    environment = {**os.environ, **empty, "PYTHONPATH": "", "BROWSER": "true"}
    command, started = ["make", "run", f"PORT={port}"], time.monotonic()
    with subprocess.Popen(
        command, cwd=folder / "atlas", env=environment, stdout=subprocess.DEVNULL, start_new_session=True
    ) as make:

        def wait_until(is_so: Callable[[], bool]) -> None:
            while not is_so():
                if make.poll() is not None:
                    sys.exit(f"make run ended in {checkout}.")
                time.sleep(0.2)

        def report(what: str) -> None:
            seconds = time.monotonic() - started
            print(f"{checkout}: {what} after {seconds:.0f} s, {_processor_seconds(make.pid):.0f} s of CPU", flush=True)

        try:
            wait_until(lambda: _accepts(port))
            page.goto(f"http://127.0.0.1:{port}", timeout=0)
            page.get_by_role("link", name="Concordance").first.wait_for(timeout=0)
            report("the first page")
            page.get_by_role("button", name="What is prayer?").wait_for(timeout=0)
            report("samples to ask")
            wait_until(lambda: len(list(folder.glob("ATLAS_HOME/corpora/*/editions/*/vectors"))) == _SAMPLES)
            report("all ready")
        finally:
            os.killpg(make.pid, signal.SIGKILL)


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _processor_seconds(session: int) -> float:
    """Of the processes in that session, and of their children that have ended."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15])) if int(fields[3]) == session else 0
    return ticks / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    main()
