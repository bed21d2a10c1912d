"""A model as published, run by sentence-transformers. Importing this module imports torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Tokenizer
from transformers.utils import logging as transformers_logging

from atlas.encoders.defaults import REVISIONS
from atlas.encoders.runtime import Floats, Kind, ModelCard, ModelInput

_MOST_TOKENS = 8192  # Some models declare no limit.


class OriginalRuntime:
    def __init__(self, name: str, kind: Kind, device: str = "cpu") -> None:
        transformers_logging.disable_progress_bar()
        self._kind = kind
        loader = SentenceTransformer if kind == "embedder" else CrossEncoder
        # Weights published in bfloat16 run ten times slower on most CPUs unless widened.
        self.model: Any = loader(
            name, device=device, revision=REVISIONS.get(name), model_kwargs={"dtype": torch.float32}
        )
        self.card = ModelCard(
            max_tokens=min(self.model.max_seq_length or _MOST_TOKENS, _MOST_TOKENS),
            query_prompt=self.model.prompts.get("query") or "",
            passage_prompt=self.model.prompts.get("document") or "",
        )
        tokenizer = getattr(self.model.tokenizer, "backend_tokenizer", self.model.tokenizer)
        self.tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def run(self, inputs: Sequence[ModelInput]) -> Floats:
        if self._kind == "embedder":
            rows = self.model.encode(list(inputs), prompt="", show_progress_bar=False)
        else:
            rows = self.model.predict(list(inputs), activation_fn=torch.nn.Identity(), show_progress_bar=False)
        return np.asarray(rows, dtype=np.float32).reshape(len(inputs), -1)
