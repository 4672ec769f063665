PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: verify test gate lint paper benchmarks faults seeds

verify: $(INSTALLED)
	$(BIN)/fedgap verify --out reports/latest --baseline reports/baseline.json

test: $(INSTALLED)
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup

gate: $(INSTALLED)
	$(BIN)/fedgap gate reports/latest/results.json --baseline reports/baseline.json

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

paper: $(INSTALLED)
	$(BIN)/fedgap verify --profile paper --out reports/paper --store reports/trials

benchmarks: $(INSTALLED)
	$(BIN)/pytest tests/benchmarks -s

faults: $(INSTALLED)
	$(BIN)/python scripts/plant_faults.py

seeds: $(INSTALLED)
	for seed in 1 2 3 4 5 6 7 8 9 10; do \
		$(BIN)/fedgap verify --seed $$seed --out reports/seed-$$seed > /dev/null; \
		$(BIN)/fedgap gate reports/seed-$$seed/results.json --baseline reports/baseline.json || exit 1; \
	done

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[torch,cluster,dev]"
	touch $@
