"""Work on the home as a whole: checking it, copying it, and the notebook's nightly pass."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from atlas.api.modes import Modes
from atlas.errors import AtlasError
from atlas.upkeep import Backup, Finding, examine, repair_home, restore_backup, write_backup
from ingest.progress import Progress, ignore

if TYPE_CHECKING:
    from atlas.notebook import DreamReport


class Upkeep(Modes):
    def doctor(self, *, repair: bool = False, progress: Progress = ignore) -> list[Finding]:
        """Check everything that Atlas depends on. `repair` first makes again whatever can be, such as an index."""
        home = self._home
        repairs = repair_home(home.path, home.library, lambda name: home.publisher(name).repair(progress))
        outcomes = list(repairs) if repair else []
        return outcomes + examine(home.path, home.library, home.settings, mode_faults=self.modes()[1])

    def backup(self, path: str | os.PathLike[str] | None = None) -> Backup:
        """Write the whole home, for every owner, to one new file. It may be in use meanwhile."""
        target = Path(path or ".").expanduser().absolute()
        if target.is_dir():
            target /= f"atlas-backup-{self._home.clock():%Y%m%d-%H%M%S}.zip"
        elif not target.suffix:
            raise AtlasError(f"{target} is not a folder. Create it, or name a new file, such as backup.zip.")
        return write_backup(self._home.path, self._home.library, target)

    def restore(self, path: str | os.PathLike[str], progress: Progress = ignore) -> Backup:
        """Fill this home, which must hold no work, from a backup, and rebuild its indexes."""

        def rebuild() -> None:
            for name in self._home.library.names():
                self._home.publisher(name).repair(progress)

        return restore_backup(Path(path).expanduser().absolute(), self._home.path, rebuild)

    def dream(self, *, own_only: bool = False) -> "DreamReport":
        """Consolidate and tidy the enabled notebooks: those of every owner, unless `own_only`."""
        return self._home.notebooks.dream(
            lambda owner, since: replace(self._home, owner=owner).transcript.questions_since(since),
            self._home.model,
            self._home.owner if own_only else None,
        )
