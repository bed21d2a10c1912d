"""Fetches a model's weights from the hub, and says how far along that is."""

from typing import Any

from huggingface_hub import hf_hub_download
from tqdm import tqdm

from atlas.encoders.defaults import REVISIONS
from ingest import Progress


def download_weights(name: str, stage: str, progress: Progress) -> None:
    """Into the hub's own cache, which checks the file's size and where the model's loader then finds it."""

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += int(n or 0)
            progress(stage, self.n, int(self.total or 0))

    hf_hub_download(name, "model.safetensors", revision=REVISIONS.get(name), tqdm_class=Reporting)
