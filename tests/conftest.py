import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Converted networks are shared among the tests, and stay out of the user's own cache.
os.environ["HF_ASSETS_CACHE"] = str(Path(tempfile.gettempdir(), f"cervibench-tests-{os.getuid()}"))

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "reference").is_dir():
        pytest.skip("the public data and reference values are not in ../shared")
    return folder
