"""A converted model, run by ONNX Runtime without importing torch."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from atlas.encoders.runtime import Floats, Kind, ModelCard, ModelInput
from atlas.encoders.tokenizing import Tokenizers

GRAPH, CARD = "model.onnx", "card.json"


class Int8Runtime:
    """Runs each input alone, one a core.

    Activations are quantised over a whole batch, so batching would make a passage's score depend
    on its neighbours. Alone, equal inputs give equal outputs and nothing is spent on padding.
    """

    def __init__(self, folder: Path, kind: Kind) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # The checker gets one statement at a time, so its cores share that one.
        options.intra_op_num_threads = 0 if kind == "checker" else 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # It would keep a plan for every input length.
        # That fused operator is three times as slow as the two that it replaces.
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._workers = ThreadPoolExecutor(os.cpu_count())
        self.card = ModelCard.model_validate_json((folder / CARD).read_bytes())
        self._tokenizers = Tokenizers(folder)

    def tokenizer_for(self, texts: Iterable[str]) -> Tokenizer:
        return self._tokenizers.for_texts(texts)

    def run(self, inputs: Sequence[ModelInput]) -> list[Floats]:
        tokenizer = self.tokenizer_for(text for one in inputs for text in ([one] if isinstance(one, str) else one))
        return list(self._workers.map(self._run_one, tokenizer.encode_batch(list(inputs))))

    def _run_one(self, encoding: Encoding) -> Floats:
        tokens = self.card.tokens_of(encoding)
        (output,) = self._session.run(None, {"input_ids": tokens[:1], "token_type_ids": tokens[1:]})
        return np.asarray(output, dtype=np.float32).ravel()
