"""The peers' features: one image and set as a Snakemake job, or the first N images in a plain two-process script."""

import sys
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from PIL import Image

import peers


def all_sets(path: Path) -> None:
    gray = np.array(Image.open(path).convert("L"))
    sets = {name: peers.feature_set(name, gray, fastest=True) for name in ("spectra", "glcm", "ridgelet", "anfis")}
    np.savez(f"peer/{path.stem}.npz", **sets)


if "snakemake" in globals():
    gray = np.array(Image.open(snakemake.input[0]).convert("L"))
    np.save(snakemake.output[0], peers.feature_set(snakemake.wildcards.name, gray))
elif __name__ == "__main__":
    with Pool(2) as pool:
        pool.map(all_sets, sorted(Path("images").iterdir())[: int(sys.argv[1])])
