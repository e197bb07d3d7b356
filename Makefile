PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint wheel-check bazel-test

demo: $(READY)
	@$(BIN)/movetag predict examples/abstract.txt

test: $(READY)
	$(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder $(PYTEST_FLAGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

wheel-check:
	PYTHON=$(PYTHON) tests/check_install.sh wheel

bazel-test: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" bazel test $(BAZEL_FLAGS) $(or $(TARGETS),//...)

$(READY): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	@touch $@
