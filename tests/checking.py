"""Running the check of a data set without Snakemake."""

from cervibench.datasets.dataset import Dataset
from cervibench.datasets.samples import build


def check(out, kind, root, exclude_unreadable=False, folds=2, longest_side=640, **source):
    source = {"kind": kind, "root": str(root), "modality": "colposcopy", **source}
    settings = {"source": source, "longest_side": longest_side, "folds": folds, "reference": None}
    build(out, settings | {"exclude_unreadable": exclude_unreadable}, 2)
    return Dataset(out)
