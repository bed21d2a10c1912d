"""Runs an ingest for the Library page in a process of its own, at low priority, so that questions stay quick.

The request goes in on standard input, where no one else sees its password, and progress comes back as JSON lines.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory, gettempdir

from atlas import Atlas, AtlasError
from atlas.errors import as_disk_error
from atlas.messages import Localized, say


class Ingest:
    """`error` is final once `is_running` is false."""

    def __init__(self, name: str, uploads: Mapping[str, bytes], **options: str | None) -> None:
        self.stage, self.done, self.total = "Reading", 0, 0
        self.error: Localized | None = None
        self._thread = threading.Thread(target=self._run, args=(name, uploads, options), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def _run(self, name: str, uploads: Mapping[str, bytes], options: dict[str, str | None]) -> None:
        try:
            with as_disk_error(Path(gettempdir())), TemporaryDirectory(prefix="atlas-upload-") as folder:
                # A browser chooses the name, which must not lead out of the folder.
                paths = {f"./{PurePath(given).name}": content for given, content in uploads.items()}
                for path, content in paths.items():
                    Path(folder, path).write_bytes(content)
                self._follow({"folder": folder, "name": name, "paths": list(paths), **options})
        except AtlasError as error:
            self.error = error.localized

    def _follow(self, request: dict[str, object]) -> None:
        command = [sys.executable, "-m", __name__]
        # Python looks for modules in the working folder first, which must be Atlas's own.
        with subprocess.Popen(
            command, cwd=Path(__file__).parents[2], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as process:
            assert process.stdin
            assert process.stdout
            with process.stdin:
                json.dump(request, process.stdin)
            for line in process.stdout:
                told = json.loads(line)
                if "error" in told:
                    raise AtlasError(Localized(**told["error"]))
                self.stage, self.done, self.total = told["progress"]
        if process.returncode:
            raise AtlasError(say("fault.ingest_stopped", status=process.returncode))


def serve() -> None:
    def tell(**state: object) -> None:
        print(json.dumps(state), flush=True)

    request = json.load(sys.stdin)
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        atlas = Atlas(request.pop("home"))
        os.chdir(request.pop("folder"))  # So that messages name the files as the user knows them.
        atlas.ingest(**request, progress=lambda *progress: tell(progress=progress))
    except AtlasError as error:
        tell(error=error.localized.model_dump())


if __name__ == "__main__":
    serve()
