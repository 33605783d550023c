"""Time this checkout beside release 0.1.0, through the commands that users call, on 2 cores and the same libraries.

Name parts to run only those. The default run needs the public data, and takes about 40 minutes for both.
"""

import argparse
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from cervibench.datasets import phantoms
from cervibench.job import DURATION
from timing import logged, row, seconds

HOME = Path(__file__).resolve().parents[1]
RELEASE = "79ed03c"
FEW, MANY = 16, 200  # generated cells
MODEL = "results/datasets/mine/models/binary/reference.cervibench"


@dataclass(frozen=True)
class Checkout:
    home: Path
    folder: Path  # to work in

    def seconds(self, *arguments: object) -> float:
        self.folder.mkdir(exist_ok=True)
        command = [sys.executable, "-c", "from cervibench.cli import main; main()", *arguments]
        return seconds(self.folder, *command, PYTHONPATH=str(self.home / "scripts"), PYTHONWARNINGS="ignore")

    def cold(self, target: str, **settings: object) -> float:
        shutil.rmtree(self.folder / "results", ignore_errors=True)
        self.folder.mkdir(exist_ok=True)
        (self.folder / "mine.yaml").write_text(yaml.safe_dump(settings))
        return self.seconds("run", target, "--cores", 2, "--configfile", "mine.yaml")

    def logged(self, stage: str) -> float:
        return sum(logged(self.folder, f"stages/*/{stage}/*", DURATION))

    def gigabytes(self) -> float:
        return sum(path.stat().st_blocks * 512 for path in (self.folder / "results").rglob("*")) / 1e9


def cells(scratch: Path, count: int) -> dict[str, object]:
    """The settings for a data set of so many."""
    folder = scratch / f"cells_{count}"
    if not folder.exists():
        phantoms.generate(folder, "cytology", count // 2, 2, seed=3)
    mine = {"samples": str(folder / "samples.csv"), "modality": "cytology", "positive": ["moderate", "severe"]}
    return {"datasets": {"mine": mine}, "studies": ["superposition"], "evaluation": {"folds": 2}}


def embeddings(old: Checkout, new: Checkout, scratch: Path) -> None:
    """The jobs' own times. Our first run converts the networks, as a user's does, and is not counted."""
    new.cold("embeddings", **cells(scratch, FEW))
    for count in (FEW, MANY):
        old.cold("embeddings", **cells(scratch, count))
        for precision, target in (("float32", "2×"), ("bfloat16", "3.5×")) if count == MANY else (("float32", ""),):
            new.cold("embeddings", **cells(scratch, count), precision=precision)
            for stage in ("dinov2", "resnet50"):
                ours = new.logged(stage)
                row(f"`{stage}`, {count} cells, {precision}", target, f"{old.logged(stage) / ours:.1f}× ({ours:.1f} s)")


def predict(old: Checkout, new: Checkout, scratch: Path) -> None:
    cells(scratch, MANY)
    for checkout in (old, new):
        checkout.cold(MODEL, **cells(scratch, 60))
    for title, pictures in (("one cell", "images/p000_0.png"), (f"{MANY} cells", "images")):
        arguments = ("predict", MODEL, scratch / f"cells_{MANY}" / pictures, "--out", "scores.csv")
        theirs, ours = (checkout.seconds(*arguments) for checkout in (old, new))
        row(f"`predict` with `reference`, {title}", "2×", f"{theirs / ours:.1f}× ({ours:.1f} s)")


def default_run(old: Checkout, new: Checkout, data: Path) -> None:
    theirs, ours = (checkout.cold("all", local_data=str(data.resolve())) for checkout in (old, new))
    row("The default run", "at most 0.6×", f"{ours / theirs:.2f}× ({ours:.0f} s)")
    row("Its results on disk", "at most 0.5×", f"{new.gigabytes() / old.gigabytes():.2f}× ({new.gigabytes():.2f} GB)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=["embeddings", "predict", "default"])
    parser.add_argument("--data", type=Path, help="a folder for `local_data`; without it the default run is left out")
    parser.add_argument("--keep", type=Path, help="a folder to work in, which then keeps the results")
    arguments = parser.parse_args()
    parts = arguments.parts or ["embeddings", "predict", "default"]

    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.keep or Path(temporary)).resolve()
        subprocess.run(["git", "archive", "--output", f"{temporary}/release.tar", RELEASE], cwd=HOME, check=True)
        with tarfile.open(f"{temporary}/release.tar") as archive:
            archive.extractall(scratch / "release")
        old, new = Checkout(scratch / "release", scratch / "old"), Checkout(HOME, scratch / "new")

        row("Against release 0.1.0", "Target", "Measured")
        row(*["---"] * 3)
        if "embeddings" in parts:
            embeddings(old, new, scratch)
        if "predict" in parts:
            predict(old, new, scratch)
        if "default" in parts and arguments.data:
            default_run(old, new, arguments.data)


if __name__ == "__main__":
    main()
