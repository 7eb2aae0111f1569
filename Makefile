PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable
BUILT_FROM := pyproject.toml setup.py constraints.txt $(wildcard mamba/tagger/*/*.[ch] mamba/tagger/*/*.inc)

.PHONY: run quick test lint bench clean

# Options for the server go in ARGS: make run ARGS="--port 8300"
run: .venv/base.stamp
	$(BIN)/mamba-ner serve $(ARGS)

# The pytest plugins of Locust and Schemathesis are slow to load.
quick: lint
	PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(BIN)/pytest -p xdist -p timeout --quick --numprocesses 2 $(ARGS)

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/dev.stamp
	$(BIN)/python -m loadtests.targets $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info mamba/tagger/*.so

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base.stamp: $(BUILT_FROM) | $(BIN)/pip
	$(INSTALL) .
	$(BIN)/python -m compileall -q mamba plugins
	touch $@

.venv/dev.stamp: $(BUILT_FROM) | $(BIN)/pip
	$(INSTALL) ".[dev]"
	$(BIN)/python -m compileall -q mamba plugins
	touch .venv/base.stamp $@
