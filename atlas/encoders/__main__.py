"""`python -m atlas.encoders KIND` downloads and converts the default embedder or the reranker, if that is not done."""

import sys

from atlas.encoders import DEFAULT_EMBEDDER, Reranker
from atlas.encoders.loading import converted_folder

if sys.argv[1] == "reranker":
    Reranker.prepare()
else:
    converted_folder(DEFAULT_EMBEDDER, "embedder")
