"""The embedder, the reranker and the entailment checker, as the rest of Atlas uses them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from atlas.encoders.defaults import CHECKER, DEFAULT_EMBEDDER, RERANKER
from atlas.encoders.loading import conversion_folder, load_runtime, prepare, start_loading
from atlas.encoders.runtime import Floats, Kind, Pair
from ingest.progress import Progress, ignore


class Embedder:
    """Turns text into unit vectors, so that a dot product is a cosine."""

    def __init__(self, name: str, device: str = "cpu") -> None:
        self.name = name
        self.runtime, self.notice = load_runtime(name, "embedder", device)

    @property
    def max_tokens(self) -> int:
        """The room left for text beside the model's own prompt and special tokens."""
        card = self.runtime.card
        return card.max_tokens - len(self.runtime.tokenizer_for([card.passage_prompt]).encode(card.passage_prompt))

    def count_tokens(self, texts: list[str]) -> list[int]:
        return list(map(len, self.runtime.tokenizer_for(texts).encode_batch_fast(texts, add_special_tokens=False)))

    def embed_question(self, question: str) -> Floats:
        vector: Floats = self._embed([self.runtime.card.query_prompt + question])[0]
        return vector

    def embed_passages(self, texts: Sequence[str]) -> Floats:
        return self._embed([self.runtime.card.passage_prompt + text for text in texts])

    def _embed(self, texts: Sequence[str]) -> Floats:
        vectors = np.stack(self.runtime.run(texts))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


class EarlyRuler:
    """Measures text as the default embedder will, from its tokenizer alone, which is fetched in a moment."""

    max_tokens, notice = 510, None

    def __init__(self) -> None:
        from atlas.encoders.downloading import download_tokenizer  # The hub's client is slow to import.

        self._tokenizer = download_tokenizer(DEFAULT_EMBEDDER)

    def count_tokens(self, texts: list[str]) -> list[int]:
        return list(map(len, self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)))


@dataclass(frozen=True, slots=True)
class Judgement:
    """The reranker's `logit` for a text and a question, and the `attention` that it paid to each of their tokens."""

    logit: float
    attention: Floats


class Reranker:
    """Reads a question together with a text, and says how well the text answers it."""

    def __init__(self, device: str = "cpu") -> None:
        self.runtime, self.notice = load_runtime(RERANKER, "reranker", device)

    @staticmethod
    def prepare(progress: Progress = ignore) -> None:
        """Download and convert it now, so that the first question does not wait for that."""
        prepare(RERANKER, "reranker", progress)

    def score(self, question: str, texts: Sequence[str]) -> Floats:
        """Logits: above zero is a likely answer, below about -4 is unrelated."""
        return np.array([one.logit for one in self.judge([(question, text) for text in texts])], dtype=np.float32)

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        """Each pair is a question and a text."""
        return [Judgement(float(output[0]), output[1:]) for output in self.runtime.run(pairs)]

    def attention_by_character(self, pair: Pair, judgement: Judgement) -> Floats:
        """For the pair's text. A token's attention is put on its last character, and what was cut off has none."""
        encoding, spread = self.runtime.tokenizer_for(pair).encode(*pair), np.zeros(len(pair[1]), dtype=np.float32)
        for part, (_, end), paid in zip(
            encoding.sequence_ids, encoding.offsets, judgement.attention[:-1], strict=False
        ):
            if part == 1:
                spread[end - 1] += paid
        return spread


@dataclass(frozen=True, slots=True)
class Inference:
    """The probabilities that a premise entails a hypothesis, and that it contradicts it."""

    entailment: float
    contradiction: float


class Checker:
    """A natural language inference model. The premise and the hypothesis may differ in language."""

    def __init__(self, device: str = "cpu") -> None:
        self.runtime, self.notice = load_runtime(CHECKER, "checker", device)

    @staticmethod
    def prepare(progress: Progress = ignore) -> None:
        prepare(CHECKER, "checker", progress)

    def infer(self, premise: str, hypothesis: str) -> Inference:
        odds = np.exp(self.runtime.run([(premise, hypothesis)])[0])
        entailment, _, contradiction = (odds / odds.sum()).tolist()
        return Inference(entailment, contradiction)


@dataclass(frozen=True, slots=True)
class Encoders:
    """Where one Atlas gets its models. Each is loaded when it is first asked for."""

    device: str = "cpu"

    def embedder(self, name: str) -> Embedder:
        return Embedder(name, self.device)

    def reranker(self) -> Reranker:
        return Reranker(self.device)

    def ruler(self, embedder: str) -> Embedder | EarlyRuler:
        """What cuts passages to the embedder's size."""
        is_early = embedder == DEFAULT_EMBEDDER and not self._is_ready(embedder, "embedder")
        return EarlyRuler() if is_early else self.embedder(embedder)

    def prepare(self, embedder: str, progress: Progress) -> None:
        if not self._is_ready(embedder, "embedder"):
            prepare(embedder, "embedder", progress)

    def can_rerank(self) -> bool:
        """Without first waiting for the model to be prepared."""
        return self._is_ready(RERANKER, "reranker")

    def can_search(self, embedder: str) -> bool:
        return self._is_ready(embedder, "embedder") and self.can_rerank()

    def _is_ready(self, name: str, kind: Kind) -> bool:
        return self.device != "cpu" or conversion_folder(name, kind).exists()

    def start_loading(self, embedders: Collection[str]) -> None:
        """ONNX Runtime loads a model without holding Python's lock, so the caller can import and read meanwhile."""
        for name in embedders:
            start_loading(name, "embedder", self.device)
        start_loading(RERANKER, "reranker", self.device)

    def checker(self) -> Checker:
        return Checker(self.device)
