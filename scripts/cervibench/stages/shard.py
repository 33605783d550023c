"""One job's share of a stage."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields

import pyarrow.compute as pc

from cervibench.arrays import Array
from cervibench.claims import Claims
from cervibench.code_version import code_version
from cervibench.datasets.summary import ImageFacts, Shard, as_facts
from cervibench.digest import digest
from cervibench.paths import DatasetFolder
from cervibench.specs import ORIGINAL, Stage
from cervibench.stages.runner import Runner, Values
from cervibench.store import read_key, write_arrays
from cervibench.tables import read_table


@dataclass(frozen=True)
class Embedder:
    embed: Callable[[Array], Values]
    key: str  # stands for the network's weights, device and code


def run_shard(
    stage: Stage,
    shard: Shard,
    folder: DatasetFolder,
    claims: Claims,
    *,
    samples: str,
    earlier_stages: Iterable[str],
    out: str,
    embedder: Embedder | None = None,
) -> None:
    """Bring the shard's per-image files up to date, and stack their values in `out`."""
    code = code_version(stage.function.name, Runner.__module__)
    earlier_keys = [read_key(file).split()[0] for file in earlier_stages]
    key = digest(stage, code, earlier_keys, shard.template, embedder and embedder.key)
    owner = DatasetFolder(folder.paths, (stage.template and stage.template.dataset) or folder.name)
    template = owner.picture(ORIGINAL, shard.template.image) if shard.template else None
    runner = Runner(stage, folder, key, template, embedder.embed if embedder else None)

    images = list(filter(runner.applies_to, _images(samples, shard.number)))
    claims.add(file for facts in images for file in runner.files(facts.image))

    # With both digests in it, the file changes whenever the pictures and arrays that it stands for do.
    write_arrays(out, runner.table_part(images, announce=True), f"{key} {digest(shard)}")


def _images(samples: str, shard: int) -> list[ImageFacts]:
    columns = [field.name for field in fields(ImageFacts)]
    table = read_table(samples, [*columns, "shard"])
    own = table.filter(pc.equal(table["shard"], shard)).select(columns)
    return list(map(as_facts, own.to_pylist()))
