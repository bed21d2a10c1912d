"""Estimates a prompt's size without calling the model."""

from functools import cache

from tiktoken import Encoding
from tiktoken.load import data_gym_to_mergeable_bpe_ranks
from tiktoken_ext.openai_public import r50k_pat_str

from atlas.errors import AtlasError
from atlas.messages import say

# The vocabulary of tiktoken's gpt2 encoding, from the hub that the models already come from.
_REPOSITORY = "openai-community/gpt2"


def count_tokens(text: str) -> int:
    """GPT-2's count, which runs high on Spanish and so errs on the safe side."""
    return len(_encoding().encode_ordinary(text))


@cache
def _encoding() -> Encoding:
    ranks = data_gym_to_mergeable_bpe_ranks(_fetch("merges.txt"), _fetch("vocab.json"))
    return Encoding("gpt2", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})


def _fetch(name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache  # Too slow for every start.

    cached = try_to_load_from_cache(_REPOSITORY, name)
    try:
        return cached if isinstance(cached, str) else str(hf_hub_download(_REPOSITORY, name))
    except OSError as error:
        raise AtlasError(say("fault.token_vocabulary", repository=_REPOSITORY)) from error
