PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PREPARE := $(PYTHON) scripts/prepare_environment.py

.PHONY: run test lint bench package docs lock

run:
	@$(PREPARE) run
	@$(BIN)/stackfold -- "$${LOG:-resources/examples/eigen-build-error.log}"

test: lint
	$(BIN)/pytest -q

lint:
	@$(PREPARE) test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench:
	@$(PREPARE) test
	$(BIN)/python -m benchmarks $(ONLY)

package:
	@$(PREPARE) package
	$(BIN)/python packaging/build.py

docs:
	@$(PREPARE) run
	$(BIN)/python scripts/write_key_table.py
	$(BIN)/python scripts/take_screenshot.py

# Needs uv.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header pyproject.toml --group test -o requirements/test.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -c requirements/test.txt -o requirements/run.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --group package -c requirements/test.txt -o requirements/package.txt
