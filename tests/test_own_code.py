"""Finding and loading a user's code, and all that it imports."""

import shutil
import sys

import pytest

from project import HOME, call


def python(folder, code, **options):
    """In a new process, as in a job."""
    start = "from cervibench.code_version import code_version; from cervibench.loading import load;"
    return call([sys.executable, "-c", start + code], folder, **options).strip()


@pytest.fixture
def clone(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(HOME / "scripts/cervibench", tmp_path / "cervibench", ignore=ignored)


def test_the_lazy_public_imports_are_followed_to_the_module_that_is_used(clone, tmp_path):
    imports = {
        "from cervibench.features import glcm": True,
        "from cervibench import features": True,
        "import cervibench.features as f": True,
        "def f():\n    from cervibench.features import (\n        glcm,\n    )": True,
        "from cervibench.features import lbp": False,
        "from cervibench import read_image": False,
    }
    for number, line in enumerate(imports):
        (tmp_path / f"own{number}.py").write_text(line)
    code = f"print(*(code_version(f'own{{n}}.py:f').source for n in range({len(imports)})))"
    before = python(tmp_path, code).split()
    with (clone / "features/cooccurrence.py").open("a") as file:
        file.write("EDITED = True\n")
    assert [old != new for old, new in zip(before, python(tmp_path, code).split())] == list(imports.values())


@pytest.mark.parametrize("edited", ["package/__init__.py", "package/inner/deep.py", "package/sibling.py", "far/lib.py"])
def test_packages_relative_imports_and_pythonpath_are_followed(tmp_path, monkeypatch, edited):
    files = {
        "package/__init__.py": "",
        "package/entry.py": "from .inner import deep",
        "package/inner/deep.py": "from ..sibling import x",
        "package/sibling.py": "import lib, skimage",
        "far/lib.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "far"))
    before = python(tmp_path, "print(code_version('package.entry:f'))")
    (tmp_path / edited).write_text(files[edited] + "\nx = 1")
    assert "'skimage 0." in before and before != python(tmp_path, "print(code_version('package.entry:f'))")


@pytest.mark.parametrize("stem", ["features", "statistics", "my-features.v2"])
def test_files_with_one_stem_are_different_modules_and_so_are_their_helpers(tmp_path, stem):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"NAME = '{name}'")
        (tmp_path / name / f"{stem}.py").write_text(f"def f():\n    import helper\n    return '{name}' + helper.NAME")
    code = f"print(*(load(name + '/{stem}.py:f')() for name in 'aba')); import statistics; print(statistics.mean([1]))"
    assert python(tmp_path, code).split() == ["aa", "bb", "aa", "1"]
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_file_that_is_not_python_is_named(tmp_path):
    (tmp_path / "own.py").write_text("def f(:")
    assert "InputError: cannot load" in python(tmp_path, "code_version('own.py:f')", fails=True)
