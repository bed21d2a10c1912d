PYTHON ?= python3
PORT ?= 8501
DATA ?= $(or $(ATLAS_TEST_DATA),../shared/data)
BIN := .venv/bin
FIND_BROWSER := command -v chromium-headless-shell || command -v chromium || command -v chromium-browser || command -v google-chrome
APT := apt-get install -y -qq --no-install-recommends
# Python compiles what it imports, and must keep it: compiling all of torch beforehand takes longer than installing it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint bench weights models checker embedder reranker browser system-programs

run: .venv/runnable
	$(BIN)/atlas app --samples --port $(PORT) --open

test: models browser
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA is a folder with the corpora and the sets that docs/figures.md names.
bench: .venv/installed .venv-peer/installed
	$(BIN)/python -m benchmarks.run $(DATA) .venv-peer/bin/python

# Refits the weights in atlas/retrieval/profile.json, and prints each book's scores with that book left out.
weights: .venv/installed
	$(BIN)/python -m benchmarks.fitting $(DATA)

# Downloaded and converted once. Atlas would do it on first use, inside some test's time limit.
models: checker embedder reranker
checker embedder reranker: .venv/installed
	$(BIN)/python -m atlas.encoders $@

# The tests use a Chromium found on PATH, or else Playwright's own.
browser: .venv/installed system-programs
	@$(FIND_BROWSER) || $(BIN)/playwright install --only-shell chromium

# Chromium and Tesseract, where they can be installed without asking. The tests of scans skip without Tesseract.
system-programs:
	@{ $(FIND_BROWSER); } && command -v tesseract || [ "$$(id -u)" != 0 ] || ! command -v apt-get \
		|| { apt-get update -qq && $(APT) tesseract-ocr tesseract-ocr-spa && { $(APT) chromium-headless-shell || $(APT) chromium; }; }

# The app needs none of the tools for development, and opens sooner without them.
.venv/runnable: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-compile --editable .
	touch $@

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-compile --editable ".[dev]"
	touch $@ .venv/runnable

.venv-peer/installed: benchmarks/peer-requirements.txt
	$(PYTHON) -m venv .venv-peer
	.venv-peer/bin/pip install --requirement $<
	touch $@
