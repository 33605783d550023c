PYTHON ?= python3
CORES ?= all
# The address of the index with another build of PyTorch, for the CPU or an older CUDA; see docs/cluster.md.
TORCH_INDEX ?=
BIN := .venv/bin
TORCH := $(if $(TORCH_INDEX),.venv/torch-$(firstword $(shell echo "$(TORCH_INDEX)" | cksum)))

.PHONY: demo reproduce test test-slow test-cluster bench generated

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

test-slow: .venv/requirements-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m slow

# Needs a running SLURM; see docs/cluster.md.
test-cluster: .venv/requirements-dev
	$(BIN)/pytest -m cluster

bench: .venv/requirements-bench
	$(BIN)/python benchmarks/kernel_ratios.py
	$(BIN)/python benchmarks/whole_runs.py $(ARGS)
	$(BIN)/python benchmarks/reference_runs.py
	$(BIN)/python benchmarks/first_release.py $(if $(DATA),--data "$(DATA)")

# The files that follow from the code. Tests say when they are out of date. Needs Graphviz.
generated: demo
	$(BIN)/python -m cervibench.workflow.schema > config/schema.yaml
	$(BIN)/snakemake --configfile config/demo.yaml --rulegraph > docs/rulegraph.dot
	dot -Tpng -Gdpi=80 docs/rulegraph.dot > docs/rulegraph.png

.venv/%: envs/%.txt envs/requirements.txt pyproject.toml $(TORCH) | $(BIN)/pip
	$(if $(TORCH),,@echo "On Linux, PyTorch's default build downloads 3 GB, once. TORCH_INDEX picks another: see README.md.")
	$(BIN)/pip install --requirement $< --editable .
	touch $@

# Only PyTorch itself comes from that index. The rule above keeps it, and adds what it needs.
$(TORCH): envs/requirements.txt | $(BIN)/pip
	$(BIN)/pip install --index-url "$(TORCH_INDEX)" --force-reinstall --no-deps --constraint $< torch
	rm -f .venv/torch-* .venv/requirements*
	touch $@

$(BIN)/pip:
	"$(PYTHON)" -m venv .venv
