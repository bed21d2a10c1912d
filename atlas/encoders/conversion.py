"""Converts a sentence-transformers model to int8 ONNX, and checks it against the original.

It runs as a process of its own, `python -m atlas.encoders.conversion NAME KIND FOLDER`, so that
torch and the float weights are gone from memory when the real work starts.
"""

import shutil
import sys
from pathlib import Path
from typing import cast

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic

from atlas.encoders.int8 import CARD, GRAPH, Int8Runtime
from atlas.encoders.loading import UNCONVERTED
from atlas.encoders.original import OriginalRuntime
from atlas.encoders.runtime import Kind, ModelInput
from atlas.encoders.tokenizing import write_tokenizers

MIN_AGREEMENT = 0.97

# Different lengths and languages, so that a graph frozen to the example's shape fails the check.
_QUESTIONS = ("¿Cuándo se podan los manzanos?", "How deep is the channel at low tide?", "peace")
_PASSAGES = (
    "Los manzanos se podan en febrero, antes de que suba la savia, y nunca en un día de helada.",
    "At low tide the channel is four metres deep. " * 12,
    "Peace came.",
)


class _Graph(torch.nn.Module):
    """The whole model, pooling included, as a function of one unpadded input."""

    def __init__(self, model: torch.nn.Module, kind: Kind) -> None:
        super().__init__()
        self.model = model
        self.output = "sentence_embedding" if kind == "embedder" else "scores"

    def forward(self, input_ids: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        return cast(torch.Tensor, self.model({"input_ids": input_ids, "token_type_ids": token_type_ids})[self.output])


def _skip_unread_tokens(model: torch.nn.Module, kind: Kind) -> None:
    """Where the output is the first token's, the last layer drops the others once it has attended to them.

    The output is the same, and a six-layer embedder does an eighth less work.
    """
    modules = dict(model.named_modules())
    poolings = [module.pooling_mode for module in modules.values() if hasattr(module, "pooling_mode")]
    after_attention = [module for name, module in modules.items() if name.endswith(".attention.output")]
    if (kind == "reranker" or poolings == ["cls"]) and after_attention:
        after_attention[-1].register_forward_pre_hook(lambda _, states: tuple(state[:, :1] for state in states))


def _skip_padding_masks(model: torch.nn.Module) -> None:
    """No input is padded, but the exporter cannot know that, and would mask every layer of a BERT-like encoder."""
    for name, module in model.named_modules():
        if name.endswith(".attention.self") and getattr(module, "is_causal", None) is False:
            module.register_forward_pre_hook(
                lambda _, states, named: (states, named | {"attention_mask": None}), with_kwargs=True
            )


def convert(original: OriginalRuntime, kind: Kind, folder: Path) -> None:
    """Write the converted model to `folder`, or raise if it does not behave like the original."""
    inputs: list[ModelInput] = [*_QUESTIONS, *_PASSAGES]
    if kind != "embedder":
        inputs = [(question, passage) for question in _QUESTIONS for passage in _PASSAGES]
    expected = original.run(inputs)

    # The fused attention exports with guards against empty rows, which cost a tenth of the time.
    original.model[0].auto_model.set_attn_implementation("eager")
    _skip_padding_masks(original.model)
    _skip_unread_tokens(original.model, kind)
    whole = original.attending if kind == "reranker" else _Graph(original.model, kind)
    example = torch.tensor([original.tokenizer.encode(_PASSAGES[0]).ids])
    any_length = {1: torch.export.Dim.DYNAMIC}
    program = torch.onnx.export(
        whole.eval(),
        (example, torch.zeros_like(example)),
        input_names=["input_ids", "token_type_ids"],
        dynamic_shapes=(any_length, any_length),
        verbose=False,
    )
    assert program is not None
    graph = program.model_proto
    del graph.graph.value_info[:]  # The quantiser transposes weights and trips on recorded shapes.
    # Full-range signed weights overflow on AVX2 CPUs without VNNI and ruin the vectors.
    # The checker loses its judgement to int8 products, so only its table of words, most of its size, is narrowed.
    narrowed = ["Gather"] if kind == "checker" else None
    # Weights in a file of their own are mapped and not read, so the rows of unused words cost nothing.
    quantize_dynamic(
        graph, folder / GRAPH, narrowed, per_channel=True, reduce_range=True, use_external_data_format=True
    )
    shutil.copymode(folder / GRAPH, folder / f"{GRAPH}.data")  # ONNX lets only its owner read that file.
    write_tokenizers(original.tokenizer, folder)
    (folder / CARD).write_text(original.card.model_dump_json(), encoding="utf-8")

    # The reranker's logit is compared alone: beside the many small attention weights, any logit would seem to agree.
    compared = slice(1 if kind == "reranker" else None)
    outputs = (expected, Int8Runtime(folder, kind).run(inputs))
    agreement = np.corrcoef([np.concatenate([row[compared] for row in rows]) for rows in outputs])[0, 1]
    if not agreement >= MIN_AGREEMENT:
        raise ValueError(f"its int8 outputs correlate only {agreement:.2f} with the original's")


def main(name: str, kind: Kind, folder: Path) -> None:
    try:
        original = OriginalRuntime(name, kind)
    except (OSError, ValueError) as error:
        sys.exit(str(error).splitlines()[0])
    try:
        convert(original, kind, folder)
    except Exception as error:  # Export can fail in any way, and the original still works.
        for written in folder.iterdir():
            written.unlink()
        (folder / UNCONVERTED).write_text(str(error).partition("\n")[0], encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], cast(Kind, sys.argv[2]), Path(sys.argv[3]))
