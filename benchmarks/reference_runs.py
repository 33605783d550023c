"""Time the whole run with `reference` on 2 cores, on generated cells without masks, and a heat map of one of them.

It has one task and one round of folds, and no study or ablation. Further arguments are settings, such as
precision=bfloat16.
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
import yaml

from cervibench.datasets import phantoms
from cervibench.job import DURATION, MEMORY
from timing import logged, row, seconds
from whole_runs import OURS

SETTINGS = {
    "datasets": {"mine": {"samples": "samples.csv", "modality": "cytology", "positive": ["ill"]}},
    "studies": [],
    "reference": {"ablation": False},
    "evaluation": {"repeats": 1},
}


def measure(folder: Path, count: int) -> None:
    phantoms.generate(folder, "cytology", count // 2, 2, seed=5)
    sheet = pd.read_csv(folder / "samples.csv", usecols=["image", "label", "patient"])
    sheet["label"] = sheet["label"].map({"mild": "healthy"}).fillna("ill")
    sheet.to_csv(folder / "samples.csv", index=False)
    for mask in (folder / "masks").iterdir():
        mask.unlink()
    (folder / "mine.yaml").write_text(yaml.safe_dump(SETTINGS))

    further = ["--config", *sys.argv[1:]] if sys.argv[1:] else []
    whole = seconds(folder, *OURS, *further)
    parts = [sum(logged(folder, jobs, DURATION)) for jobs in ("stages/mine/dinov2/*", "fit/mine/reference")]
    memory = max(logged(folder, "**/*", MEMORY))
    image = Path(sheet["image"][0]).stem
    heat_map = seconds(folder, *OURS, f"results/datasets/mine/explain/binary/reference/{image}.png", *further)
    row(f"{count:,}", *(f"{each:.0f} s" for each in (whole, *parts)), f"{memory / 1000:.1f} GB", f"{heat_map:.0f} s")


if __name__ == "__main__":
    row("Cells", "Whole run", "Embedding, one core", "Fitting, one core", "Largest job", "A heat map")
    row(*["---"] * 6)
    for count in (1000, 10_000):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), count)
