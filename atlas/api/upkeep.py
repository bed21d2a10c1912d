"""Work on the home as a whole: checking it, copying it, and the notebook's nightly pass."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from atlas.api.collecting import Collecting
from atlas.api.home import ignore
from atlas.errors import AtlasError
from atlas.upkeep import Backup, Finding, examine, restore_backup, write_backup
from ingest import Progress

if TYPE_CHECKING:
    from atlas.notebook import DreamReport


class Upkeep(Collecting):
    def doctor(self, *, repair: bool = False, progress: Progress = ignore) -> list[Finding]:
        """Check everything that Atlas depends on. `repair` first rebuilds damaged indexes from the stored text."""
        outcomes = []
        for name in self.library.names() if repair else ():
            try:
                if self._publisher(name).repair(progress):
                    outcomes.append(Finding(subject=f"corpus {name}", ok=True, detail="Its indexes were rebuilt."))
            except AtlasError as error:
                outcomes.append(
                    Finding(subject=f"corpus {name}", ok=False, detail="It was not rebuilt.", fix=str(error))
                )
        return outcomes + examine(self.home, self.library, self.settings, mode_faults=self.modes()[1])

    def backup(self, path: str | os.PathLike[str] | None = None) -> Backup:
        """Write the whole home, for every owner, to one new file. It may be in use meanwhile."""
        target = Path(path or ".").expanduser().absolute()
        if target.is_dir():
            target /= f"atlas-backup-{self._clock():%Y%m%d-%H%M%S}.zip"
        elif not target.suffix:
            raise AtlasError(f"{target} is not a folder. Create it, or name a new file, such as backup.zip.")
        return write_backup(self.home, self.library, target)

    def restore(self, path: str | os.PathLike[str], progress: Progress = ignore) -> Backup:
        """Fill this home, which must hold no work, from a backup, and rebuild its indexes."""
        backup = restore_backup(Path(path).expanduser().absolute(), self.home)
        for name in self.library.names():
            self._publisher(name).repair(progress)
        return backup

    def dream(self, *, own_only: bool = False) -> "DreamReport":
        """Consolidate and tidy the enabled notebooks: those of every owner, unless `own_only`."""
        return self.notebooks.dream(
            lambda owner, since: self.for_owner(owner).transcript.questions_since(since),
            self._endpoint(),
            self.owner if own_only else None,
        )
