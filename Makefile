PYTHON ?= python3
PORT ?= 8501
DATA ?= $(or $(ATLAS_TEST_DATA),../shared/data)
BIN := .venv/bin

.PHONY: run test lint bench browser

run: .venv/installed
	$(BIN)/atlas ingest sample-es
	$(BIN)/atlas ingest sample-en
	$(BIN)/atlas app --port $(PORT) --open

test: .venv/installed browser
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA is a folder with corpora/urantia-en.zip and eval/urantia-quiz/.
bench: .venv/installed .venv-peer/installed
	$(BIN)/python -m benchmarks.run $(DATA) .venv-peer/bin/python

# The tests use a Chromium found on PATH, or else Playwright's own.
browser: .venv/installed
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
		|| $(BIN)/playwright install chromium

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable ".[dev]"
	touch $@

.venv-peer/installed: benchmarks/peer-requirements.txt
	$(PYTHON) -m venv .venv-peer
	.venv-peer/bin/pip install --requirement $<
	touch $@
