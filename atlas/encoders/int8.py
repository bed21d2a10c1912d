"""A converted model, run by ONNX Runtime without importing torch."""

import hashlib
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from atlas.encoders.runtime import Floats, Kind, ModelCard, ModelInput

GRAPH, TOKENIZER, CARD = "model.onnx", "tokenizer.json", "card.json"

_tokenizers: dict[bytes, Tokenizer] = {}
_loading = threading.Lock()


def _shared_tokenizer(path: Path) -> Tokenizer:
    """A multilingual one takes a second to load and 250 MB to hold, and both default models have the same."""
    digest = hashlib.sha256(path.read_bytes()).digest()
    with _loading:
        if digest not in _tokenizers:
            _tokenizers[digest] = Tokenizer.from_file(str(path))
        return _tokenizers[digest]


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
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        self._workers = ThreadPoolExecutor(os.cpu_count())
        self.card = ModelCard.model_validate_json((folder / CARD).read_bytes())
        self.tokenizer = _shared_tokenizer(folder / TOKENIZER)

    def run(self, inputs: Sequence[ModelInput]) -> Floats:
        encodings = self.tokenizer.encode_batch(list(inputs))
        return np.stack(list(self._workers.map(self._run_one, encodings)))

    def _run_one(self, encoding: Encoding) -> Floats:
        tokens = np.array([encoding.ids, encoding.type_ids], dtype=np.int64)
        if tokens.shape[1] > self.card.max_tokens:
            # The closing special token stays: the model was trained to find it there.
            tokens = np.delete(tokens, np.s_[self.card.max_tokens - 1 : -1], axis=1)
        (output,) = self._session.run(None, {"input_ids": tokens[:1], "token_type_ids": tokens[1:]})
        return np.asarray(output, dtype=np.float32).ravel()
