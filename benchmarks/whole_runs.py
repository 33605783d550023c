"""Time whole runs on 2 cores beside their peers, and print the ratios. `--quick` stops at 1,000 images.

The full run takes about half an hour and 20 GB of temporary files.
"""

import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from cervibench.job import MEMORY
from cervibench.models.build import build
from cervibench.models.declare import CLASSIFIERS, classifier, network
from cervibench.specs import Estimator, call
from timing import logged, picture, row, seconds

HERE = Path(__file__).resolve().parent
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--cores", "2"]
OURS = [*SNAKEMAKE, "--configfile", "mine.yaml", "--snakefile", str(HERE.parent / "Snakefile")]
WORKFLOW_SAMPLE, SCRIPT_SAMPLE = 8, 100


def grow(folder: Path, count: int, size: tuple[int, int] = (640, 480)) -> None:
    """Bring the folder to `count` JPEGs, a quarter of them noisy, three to a patient."""

    def write(number: int) -> None:
        if not (path := folder / "images" / f"{number:06}.jpg").exists():
            gray = picture(*size, noisy=number % 4 == 0, seed=number)
            cv2.imwrite(str(path), cv2.merge([gray // 2, gray // 2 + 20, gray]))

    (folder / "images").mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, range(count)))
    rows = (f"images/{number:06}.jpg,{'ab'[number // 3 % 2]},{number // 3}\n" for number in range(count))
    (folder / "sheet.csv").write_text("image,label,patient\n" + "".join(rows))
    (folder / "mine.yaml").write_text("datasets: {mine: {samples: sheet.csv, modality: colposcopy, positive: [b]}}")


def feature_memory(folder: Path) -> float:
    return max(logged(folder, "stages/*/*/*", MEMORY))


def thousand(folder: Path) -> float:
    grow(folder, 1000)
    cold = seconds(folder, *OURS, "features")
    per_image = [*SNAKEMAKE, "--snakefile", str(HERE / "per_image.smk"), "--config", f"images={WORKFLOW_SAMPLE}"]
    workflow = seconds(folder, *per_image) * 1000 / WORKFLOW_SAMPLE
    peer = [sys.executable, HERE / "peer_features.py", SCRIPT_SAMPLE]
    script = seconds(folder, *peer, OMP_NUM_THREADS="1") * 1000 / SCRIPT_SAMPLE
    row("`features`, 1,000 images, against a job per image and set", "20×", f"{workflow / cold:.1f}× ({cold:.0f} s)")
    row("The same, against a two-process script on the fastest peers", "3×", f"{script / cold:.1f}×")
    (folder / "Empty").write_text("rule all:\n    input: 'Empty'\n")
    commands = ([*OURS, "features"], [*SNAKEMAKE, "--snakefile", "Empty"])
    idle, empty = (min(seconds(folder, *command) for _ in range(3)) for command in commands)
    row("Nothing to do, against an empty Snakefile", "at most 3×", f"{idle / empty:.1f}× ({idle:.1f} s)")
    return cold


def ten_thousand(folder: Path, small: float) -> None:
    before = feature_memory(folder)
    shutil.rmtree(folder / "results")
    grow(folder, 10_000)
    cold = seconds(folder, *OURS, "features")
    row("`features`, 10,000 images against 1,000", "at most 11×", f"{cold / small:.1f}× ({cold:.0f} s)")
    row(
        "A feature job's peak memory, 10,000 against 1,000",
        "flat",
        f"{feature_memory(folder) / before:.2f}× ({before:.0f} MB)",
    )
    grow(folder, 10_001)
    added = seconds(folder, *OURS, "features")
    row("One image added to 10,000, against the cold run", "at most 0.1×", f"{added / cold:.3f}× ({added:.0f} s)")


def hundred_thousand(folder: Path) -> None:
    grow(folder, 100_000, (32, 24))
    checked = seconds(folder, *OURS, "results/datasets/mine/samples.csv")
    row("Checking 100,000 images of 32×24", "", f"{checked:.0f} s")
    row("Planning the whole run for them", "under 60 s", f"{seconds(folder, *OURS, '--dry-run'):.0f} s")
    row("Drawing their folds", "", f"{seconds(folder, *OURS, 'results/datasets/mine/cache/jobs/folds.npz'):.0f} s")
    X = np.random.default_rng(0).normal(size=(100_000, 160))
    y = X[:, :5].sum(axis=1) + X[:, 5] ** 2 > 1
    models = {kind: classifier(kind) for kind in CLASSIFIERS}
    models["ANFIS"] = Estimator(call("cervibench.models.anfis:ANFISClassifier"))
    models["network"] = network(hidden_units=32, epochs=100)
    for name, spec in models.items():
        features, start = X[:, :32] if name == "ANFIS" else X, time.perf_counter()
        with threadpool_limits(1):
            build(spec, 0).fit(features[:80_000], y[:80_000]).predict_proba(features[80_000:])
        row(
            f"One fold of 100,000 rows × {features.shape[1]} features: {name}",
            "usable",
            f"{time.perf_counter() - start:.1f} s",
        )


if __name__ == "__main__":
    row("Run", "Target", "Measured")
    row(*["---"] * 3)
    with tempfile.TemporaryDirectory() as scratch:
        small = thousand(Path(scratch))
        if "--quick" not in sys.argv:
            ten_thousand(Path(scratch), small)
    if "--quick" not in sys.argv:
        with tempfile.TemporaryDirectory() as scratch:
            hundred_thousand(Path(scratch))
