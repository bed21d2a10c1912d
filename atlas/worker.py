"""Calls a method of `Atlas` in a process of its own, at low priority, so that a server's pages stay quick."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from atlas.api import Atlas
from atlas.errors import AtlasError, UnreadableFilesError
from atlas.messages import Localized, say
from ingest.progress import Progress


def in_own_process(home: Path, method: str, progress: Progress, folder: str = ".", **arguments: object) -> Any:
    """It works in `folder`, and gives the method's result as JSON.

    The request goes in on standard input, where no one else sees a password, and reports come back a line each.
    """
    request = {"home": str(home), "method": method, "folder": folder, "arguments": arguments}
    # Python looks for modules in the working folder first, which must be Atlas's own.
    command, own = [sys.executable, "-m", __name__], Path(__file__).parents[1]
    with subprocess.Popen(command, cwd=own, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin
        assert process.stdout
        with process.stdin:
            json.dump(request, process.stdin)
        for told in map(json.loads, process.stdout):
            if "error" in told:
                raise (UnreadableFilesError if told["may_skip"] else AtlasError)(Localized(**told["error"]))
            if "result" in told:
                return told["result"]
            progress(*told["stage"])
    raise AtlasError(say("fault.ingest_stopped", status=process.returncode))


def _serve() -> None:
    def tell(**state: object) -> None:
        print(json.dumps(to_jsonable_python(state)), flush=True)

    request = json.load(sys.stdin)
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        work = getattr(Atlas(request["home"]), request["method"])
        os.chdir(request["folder"])
        tell(result=work(**request["arguments"], progress=lambda *stage: tell(stage=stage)))
    except AtlasError as error:
        tell(error=error.localized, may_skip=isinstance(error, UnreadableFilesError))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # Ctrl-C was meant for the server.
        _serve()
