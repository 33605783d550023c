"""Running a stage over images, skipping those whose pixels, settings and code are unchanged."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cervibench.arrays import Array
from cervibench.errors import InputError
from cervibench.plan.code import digest, load
from cervibench.stages.sample import Sample
from cervibench.store import DamagedFileError, read_arrays, read_picture, read_table, write_arrays, write_picture

Spec = Mapping[str, Any]
Row = Mapping[str, Any]
COLUMNS = ["image", "shard", "pixels", "annotation", "source_width", "source_height", "boxes", "outline"]


def arrays_path(root: Path, spec: Spec, image: str) -> Path:
    return root / ("cache" if spec["pictures"] else "features") / spec["name"] / f"{image}.npz"


def run_shard(root: Path, spec: Spec, shard: int, out: Path) -> None:
    """Bring a shard's per-image files up to date and stack their values in `out`."""
    rows = [row for row in _rows(root) if row["shard"] == shard]
    results = {row["image"]: values for row in rows if (values := run_image(root, spec, row)) is not None}
    write_arrays(out, stack(spec, results))


def run_one(root: Path, spec: Spec, image: str) -> None:
    """Bring one image's files up to date."""
    if not any(run_image(root, spec, row) is not None for row in _rows(root) if row["image"] == image):
        raise InputError(f"the stage {spec['name']} has no image called {image}; the ids are in {root}/samples.csv")


def stack(spec: Spec, results: Mapping[str, Mapping[str, Array]]) -> dict[str, Array]:
    """An `image` array of ids and, per value, an array with a row per image."""
    layouts = {tuple((name, value.shape) for name, value in values.items()) for values in results.values()}
    if len(layouts) > 1:
        raise InputError(f"the stage {spec['name']} gives different names or lengths for different images")
    stacked = {name: np.stack([values[name] for values in results.values()]) for name, _ in next(iter(layouts), ())}
    return {"image": np.array(list(results), str), **stacked}


def run_image(root: Path, spec: Spec, row: Row, force: bool = False) -> dict[str, Array] | None:
    """The image's table values, from its file if that is whole and current. None if the stage does not apply to it."""
    image = row["image"]
    path = arrays_path(root, spec, image)
    pictures = {step: root / "preprocessed" / step / f"{image}.png" for step in spec["pictures"]}
    if spec["annotation"] == "boxes" and not row["boxes"]:
        for stale in (path, *pictures.values()):
            stale.unlink(missing_ok=True)
        return None
    key = digest(spec["key"], row["pixels"], row["annotation"] if spec["annotation"] else None)
    try:
        current = not force and all(map(Path.exists, pictures.values()))
        values = read_arrays(path, key) if current else None
    except DamagedFileError:
        values = None
    if values is None:
        print("computing", image)
        path.unlink(missing_ok=True)  # or an interruption could leave new pictures under the old key
        sample = Sample(row, root, partial(_picture, root, spec, row))
        outcome = load(f"cervibench.stages.{spec['module']}:compute")(sample, **spec["settings"])
        values = {name: np.asarray(value) for name, value in outcome.values.items()}
        if wrong := [name for name, value in values.items() if not np.isfinite(value).all()]:
            raise InputError(f"the stage {spec['name']} gives values that are not finite for {image}: {wrong}")
        for step, picture in outcome.pictures.items():
            write_picture(pictures[step], picture)
        write_arrays(path, values, key)
    return {name: value for name, value in values.items() if value.ndim < 2}


def _picture(root: Path, spec: Spec, row: Row, step: str) -> Array:
    """An earlier step's picture, made again if it has been lost or damaged."""
    path = root / "preprocessed" / step / f"{row['image']}.png"
    try:
        return read_picture(path)
    except DamagedFileError:
        for need in spec["needs"]:
            if step in need["pictures"]:
                run_image(root, need, row, force=True)
        return read_picture(path)


def _rows(root: Path) -> list[Row]:
    return read_table(root / "cache" / "samples.parquet", COLUMNS).to_pylist()
