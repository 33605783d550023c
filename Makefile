PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: demo reproduce test test-cluster bench generated

demo: .venv/requirements
	$(BIN)/snakemake --cores $(CORES) --configfile config/demo.yaml $(ARGS)

reproduce: .venv/requirements
	$(BIN)/snakemake --cores $(CORES) $(ARGS)

test: .venv/requirements-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Needs a running SLURM; see docs/cluster.md.
test-cluster: .venv/requirements-dev
	$(BIN)/pytest -m cluster

bench: .venv/requirements-bench
	$(BIN)/python benchmarks/kernel_ratios.py
	$(BIN)/python benchmarks/whole_runs.py $(ARGS)

# The files that follow from the code. Tests say when they are out of date. Needs Graphviz.
generated: demo
	$(BIN)/python -m cervibench.workflow.schema > config/schema.yaml
	$(BIN)/snakemake --configfile config/demo.yaml --rulegraph > docs/rulegraph.dot
	dot -Tpng -Gdpi=80 docs/rulegraph.dot > docs/rulegraph.png

.venv/%: envs/%.txt envs/requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --requirement $< --editable .
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv
