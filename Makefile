# The speech and vision extras have no build for a later Python yet.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run install test test-servers test-slow lint constraints

run: install
	$(BIN)/demeanor serve $(ARGS)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(ARGS)

# The same tests on PostgreSQL and Redis, which it starts on private ports.
test-servers: .venv/installed-dev
	$(BIN)/python -m tests.services $(MAKE) test

test-slow: .venv/installed-dev
	$(MAKE) test ARGS="-m slow $(ARGS)"

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# After changing a dependency. Existing pins stay; delete the file to renew them all.
constraints: .venv/installed-dev
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.14 \
		--no-annotate --no-header --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 14) or sys.exit("Demeanor needs Python 3.14 or newer. Name one with: make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv; the first time takes a minute or two."
	$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	@touch $@ .venv/installed
