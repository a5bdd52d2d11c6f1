PYTHON ?= python3
BIN := .venv/bin

.PHONY: install run test lint bench constraints

install: .venv/.all

run: .venv/.base
	$(BIN)/realizer serve $(ARGS)

test: .venv/.all
	$(BIN)/pytest $(ARGS)

lint: .venv/.all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.all
	$(BIN)/python -m benchmarks $(ARGS)

# Pins the newest versions that pyproject.toml allows.
constraints:
	$(PYTHON) -m venv --clear .venv/fresh
	.venv/fresh/bin/pip install --quiet '.[dev,video]'
	.venv/fresh/bin/pip freeze --exclude bml-realizer > constraints.txt
	rm -r .venv/fresh

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "realizer needs Python 3.11 or later; name one with PYTHON=")'
	$(PYTHON) -m venv .venv

# Running needs far less than testing does, so it has an install of its own.
.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,video]'
	@touch $@ .venv/.base
