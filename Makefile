# Every target sets up .venv first. Needs Python 3.11 or later; the tests also need Node, for CDK.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
LAYER := infra/cerif_crosswalk_infra/layer
COMPILE := $(BIN)/uv pip compile --quiet --no-header --no-annotate

export AWS_EC2_METADATA_DISABLED := true

.PHONY: demo test wheels lint docs lock install

demo: $(READY)  ## Rehearse the example return on moto
	$(BIN)/crosswalk run examples/annual-return/job.yaml --on moto --out out/demo

test: wheels
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

wheels: $(READY)  ## Fetch what the tests install, unless uv's cache has it
	UV_OFFLINE=1 $(BIN)/python -m tests.support.wheels 2>/dev/null || $(BIN)/python -m tests.support.wheels

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)  ## Rewrite the generated tables and schemas
	$(BIN)/python docs/generate.py

lock: $(READY)  ## Pin the dependencies of pyproject.toml and of the Lambda layer
	$(COMPILE) pyproject.toml --extra infra --group dev --universal --python-version 3.11 -o requirements.lock
	$(COMPILE) $(LAYER).in -c requirements.lock --python-version 3.13 \
		--python-platform aarch64-manylinux_2_34 -o $(LAYER).lock

install: wheels

$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$$(grep '^uv==' requirements.lock)"
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirements requirements.lock --editable .
	$(BIN)/python -m compileall -q layers/core functions
	touch $@
