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
from atlas.errors import UnreadableFilesError, as_disk_error
from atlas.messages import Localized, say


class Ingest:
    """`error` is final once `is_running` is false. `may_skip` if it would succeed without some of its files.

    With `resumes`, it finishes the indexes of a corpus that is already there.
    """

    def __init__(self, name: str, uploads: Mapping[str, bytes], **options: str | bool | None) -> None:
        self.uploads, self.options = uploads, options
        self.progress = ("Reading", 0, 0)
        self.error: Localized | None = None
        self.warnings: list[Localized] = []
        self.may_skip = False
        self._thread = threading.Thread(target=self._run, args=(name,), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def _run(self, name: str) -> None:
        try:
            with as_disk_error(Path(gettempdir())), TemporaryDirectory(prefix="atlas-upload-") as folder:
                # A browser chooses the name, which must not lead out of the folder.
                paths = {f"./{PurePath(given).name}": content for given, content in self.uploads.items()}
                for path, content in paths.items():
                    Path(folder, path).write_bytes(content)
                self._follow({"folder": folder, "name": name, "paths": list(paths), **self.options})
        except AtlasError as error:
            self.error = error.localized
        if not self.may_skip:
            self.uploads, self.options = {}, {}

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
                    self.may_skip = told["may_skip"]
                    raise AtlasError(Localized(**told["error"]))
                self.progress = told.get("progress", self.progress)
                self.warnings += [Localized(**warning) for warning in told.get("warnings", ())]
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
        if request.pop("resumes", False):
            atlas.resume(request["name"], lambda *progress: tell(progress=progress))
        else:
            ingested = atlas.ingest(**request, progress=lambda *progress: tell(progress=progress))
            # The others are stored with the edition, and are shown with it.
            stored = atlas.library.published(ingested.name).info.localized_warnings
            tell(warnings=[warning.model_dump() for warning in ingested.localized_warnings if warning not in stored])
    except AtlasError as error:
        tell(error=error.localized.model_dump(), may_skip=isinstance(error, UnreadableFilesError))


if __name__ == "__main__":
    serve()
