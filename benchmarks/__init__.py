"""Atlas beside LlamaIndex with Chroma, in one run. `make bench` starts it."""
