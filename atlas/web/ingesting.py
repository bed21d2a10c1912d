"""The changes to the library that are under way. All sessions share them, so that they outlive a reload."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory, gettempdir

from atlas import Atlas
from atlas.api.ingesting import Ingested
from atlas.errors import UnreadableFilesError, as_disk_error
from atlas.jobs import Job
from atlas.messages import Localized
from atlas.parallel import Link
from atlas.rendering.layout import link_summary
from atlas.worker import in_own_process
from ingest import Progress

# What a change has to say once it is made.
Change = Callable[[Progress], list[Localized]]

# What adding the samples is filed under. No corpus can have this name.
FIRST_START = "*"
# By corpus.
changes: dict[str, Job[list[Localized]]] = {}


class PartlyUnreadableError(UnreadableFilesError):
    """`without_them` is the same ingest, leaving out the files that cannot be read."""

    def __init__(self, message: Localized, without_them: Change) -> None:
        super().__init__(message)
        self.without_them = without_them


def under_way() -> dict[str, Job[list[Localized]]]:
    return {name: job for name, job in list(changes.items()) if not job.has_ended()}


def start(name: str, change: Change) -> None:
    if name not in under_way():
        changes[name] = Job(change)


def ingest(
    atlas: Atlas, name: str, uploads: Mapping[str, bytes], options: Mapping[str, object], progress: Progress
) -> list[Localized]:
    with as_disk_error(Path(gettempdir())), TemporaryDirectory(prefix="atlas-upload-") as folder:
        # A browser chooses the name, which must not lead out of the folder. Messages then give it as the user knows it.
        paths = {f"./{PurePath(given).name}": content for given, content in uploads.items()}
        for path, content in paths.items():
            Path(folder, path).write_bytes(content)
        try:
            told = in_own_process(atlas.home, "ingest", progress, folder, name=name, paths=list(paths), **options)
        except UnreadableFilesError as error:
            again = partial(ingest, atlas, name, uploads, {**options, "skip_unreadable": True})
            raise PartlyUnreadableError(error.localized, again) from error
    # The others are stored with the edition, and are shown with it.
    stored = atlas.library.published(name).info.localized_warnings
    return [warning for warning in Ingested.model_validate(told).localized_warnings if warning not in stored]


def resume(atlas: Atlas, name: str, progress: Progress) -> list[Localized]:
    in_own_process(atlas.home, "resume", progress, corpus=name)
    return []


def link(atlas: Atlas, name: str, original: str, progress: Progress) -> list[Localized]:
    return [
        link_summary(Link.model_validate(in_own_process(atlas.home, "link", progress, corpus=name, original=original)))
    ]


def add_samples(atlas: Atlas, progress: Progress) -> list[Localized]:
    in_own_process(atlas.home, "add_samples", progress)
    return []
