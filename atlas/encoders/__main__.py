"""`python -m atlas.encoders KIND` downloads and converts one of the default models, if that is not done."""

import sys

from atlas.encoders import DEFAULT_EMBEDDER, Checker, Reranker
from atlas.encoders.loading import converted_folder

if sys.argv[1] == "embedder":
    converted_folder(DEFAULT_EMBEDDER, "embedder")
else:
    (Checker if sys.argv[1] == "checker" else Reranker).prepare()
