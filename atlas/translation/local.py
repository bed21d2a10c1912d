"""Runs a translation model through transformers. Importing this module imports torch."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import logging as transformers_logging

from atlas.errors import AtlasError
from atlas.messages import say

_MOST_TOKENS = 512
_BEAMS = 2


def generate(name: str, device: str, sentences: Sequence[str], source: str, target: str) -> list[str]:
    tokenizer, model = _load(name, device)
    # A model such as T5 does several tasks, and is told which by a prefix.
    tasks = getattr(model.config, "task_specific_params", None) or {}
    task = tasks.get(f"translation_{source}_to_{target}")
    if tasks and not task:
        raise AtlasError(say("translation.other_languages", name=name, source=source, target=target))
    texts = [(task or {}).get("prefix", "") + sentence for sentence in sentences]
    inputs = tokenizer(texts, padding=True, return_tensors="pt").to(device)
    if inputs["input_ids"].shape[1] > _MOST_TOKENS:
        raise AtlasError(say("translation.long_sentence", name=name))
    with torch.inference_mode():
        outputs = model.generate(**inputs, num_beams=_BEAMS, max_length=_MOST_TOKENS)
    return list(tokenizer.batch_decode(outputs, skip_special_tokens=True))


@lru_cache(maxsize=1)
def _load(name: str, device: str) -> tuple[Any, Any]:
    transformers_logging.disable_progress_bar()
    with suppress(OSError, ValueError):  # Once it is fetched, the hub is not asked again.
        return _from_pretrained(name, device, local_files_only=True)
    try:
        return _from_pretrained(name, device, local_files_only=False)
    except (OSError, ValueError) as error:
        raise AtlasError(say("translation.no_translator", name=name)) from error


def _from_pretrained(name: str, device: str, *, local_files_only: bool) -> tuple[Any, Any]:
    tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=local_files_only)
    model = AutoModelForSeq2SeqLM.from_pretrained(name, local_files_only=local_files_only, dtype=torch.float32)
    return tokenizer, model.to(device)
