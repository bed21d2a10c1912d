"""What one run of dream did, and what it left for the next."""

from atlas.messages import Localized
from atlas.notebook.records import WithNotices


class DreamReport(WithNotices):
    """Counts over all the notebooks. `failed` is true when the model could not be reached."""

    notebooks: int = 0
    episodes: int = 0
    questions_refused: int = 0
    episodes_embedded: int = 0
    facts_new: int = 0
    facts_repeated: int = 0
    facts_faded: int = 0
    patterns: int = 0
    summarised: int = 0
    merged: int = 0
    archived: int = 0
    conversations_waiting: int = 0
    embeddings_waiting: int = 0
    corpora_waiting: int = 0
    summaries_waiting: int = 0
    failed: bool = False

    def counts(self) -> dict[str, int]:
        """Those that are not zero."""
        return {name: value for name, value in self if type(value) is int and value}

    def notice(self, notice: Localized) -> None:
        if notice not in self.localized_notices:
            self.localized_notices.append(notice)
