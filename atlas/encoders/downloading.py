"""Fetches a default model's files into the hub's own cache, which checks their size and where its loader finds them."""

from typing import Any

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from tqdm import tqdm

from atlas.encoders.defaults import REVISIONS
from atlas.encoders.runtime import Kind
from atlas.errors import AtlasError
from atlas.messages import say
from ingest.progress import Progress, ignore


def download_weights(name: str, kind: Kind, progress: Progress) -> None:
    _download(name, kind, "model.safetensors", progress)


def download_tokenizer(name: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(_download(name, "embedder", "tokenizer.json", ignore))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # A text that spells `<mask>` is only text.
    return tokenizer


def _download(name: str, kind: Kind, file: str, progress: Progress) -> str:
    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += int(n or 0)
            progress(f"Downloading the {kind}", self.n, int(self.total or 0))

    try:
        return str(hf_hub_download(name, file, revision=REVISIONS[name], tqdm_class=Reporting))
    except Exception as error:  # Those of the hub, of its HTTP library and of the disk share no base.
        raise AtlasError(say("fault.model", kind=kind, name=name, cause=type(error).__name__)) from error
