"""The shape of the library, as docs/development.md gives it."""

import ast
import graphlib
import re

from cervibench.code_version import imported_names
from cervibench.datasets.registry import built_in
from cervibench.studies.declaration import all_studies
from project import HOME

LIBRARY = HOME / "scripts/cervibench"
MODULES = {".".join(path.relative_to(LIBRARY).with_suffix("").parts): path for path in LIBRARY.rglob("*.py")}
# From the top. The modules that stand directly in the package, but for `cli`, come below them all.
LAYERS = [
    {"cli"},
    {"workflow"},
    {"report", "saved"},
    {"studies", "baselines"},
    {"figures"},
    {"evaluate"},
    {"stages", "models"},
    {"datasets"},
    {"preprocess", "features", "segment", "backbones"},
]


def imports(module):
    names = imported_names(MODULES[module].read_bytes(), "")
    ours = [name.removeprefix("cervibench.") for name in names if name.startswith("cervibench.")]
    return {found for name in ours for found in (name, name.rpartition(".")[0]) if found in MODULES}


def depth(module):
    top = module.partition(".")[0]
    return next((number for number, layer in enumerate(LAYERS) if top in layer), len(LAYERS))


def test_every_folder_has_its_layer():
    assert {name.partition(".")[0] for name in MODULES if "." in name} | {"cli"} == set().union(*LAYERS)


def test_imports_run_one_way():
    for module in MODULES:
        for other in imports(module):
            same_folder = module.partition(".")[0] == other.partition(".")[0]
            assert depth(other) > depth(module) or same_folder or depth(other) == len(LAYERS), (module, other)
    assert len(list(graphlib.TopologicalSorter({name: imports(name) for name in MODULES}).static_order())) > 100


def test_no_study_imports_another():
    for study in all_studies():
        reached = {other for module in MODULES if module.startswith(f"studies.{study}.") for other in imports(module)}
        assert {other.split(".")[1] for other in reached if other.count(".") == 2 and "studies." in other} == {study}


def test_generic_code_names_no_study_data_set_or_backbone():
    names = re.compile("|".join([*all_studies(), *built_in(), "resnet", "dinov2"]), re.IGNORECASE)
    declaring = ("studies.", "datasets.builtin.", "baselines.reference", "saved.format_1")
    # Array functions and estimators go by the names of their algorithms.
    algorithms = ("preprocess.", "features.", "models.anfis")
    for module, path in MODULES.items():
        shared_by_studies = module.startswith("studies.") and module.count(".") == 1
        if shared_by_studies or not module.startswith(declaring + algorithms):
            nodes = list(ast.walk(ast.parse(path.read_text())))
            docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
            texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
            texts += [getattr(node, "id", "") + getattr(node, "attr", "") for node in nodes]
            assert not list(filter(names.search, texts)), module


def test_estimators_read_no_files_and_keep_no_global_cache():
    for module, path in MODULES.items():
        if module.startswith("models."):
            names = set(imported_names(path.read_bytes(), ""))
            assert not {"store", "tables", "atomic", "paths", "backbones.weights"} & imports(module), module
            assert not {"functools.cache", "functools.lru_cache", "pathlib.Path"} & names, module
