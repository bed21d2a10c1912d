"""A model as published, run by sentence-transformers. Importing this module imports torch."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Encoding, Tokenizer
from transformers.utils import logging as transformers_logging

from atlas.encoders.attending import Attending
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

    def tokenizer_for(self, texts: Iterable[str]) -> Tokenizer:
        return self.tokenizer

    def run(self, inputs: Sequence[ModelInput]) -> list[Floats]:
        if self._kind == "reranker":
            return list(map(self._rerank, self.tokenizer.encode_batch(list(inputs))))
        if self._kind == "embedder":
            rows = self.model.encode(list(inputs), prompt="", show_progress_bar=False)
        else:
            rows = self.model.predict(list(inputs), activation_fn=torch.nn.Identity(), show_progress_bar=False)
        return list(np.asarray(rows, dtype=np.float32).reshape(len(inputs), -1))

    @cached_property
    def attending(self) -> Attending:
        return Attending(self.model[0].auto_model).eval()

    def _rerank(self, encoding: Encoding) -> Floats:
        tokens = torch.from_numpy(self.card.tokens_of(encoding)).to(self.model.device)
        with torch.no_grad():
            output = self.attending(tokens[:1], tokens[1:])
        return np.asarray(output.cpu(), dtype=np.float32)
