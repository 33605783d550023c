"""One job's share of a stage."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace

import pyarrow.compute as pc

from cervibench.backbones.anatomy import Network
from cervibench.claims import Claims
from cervibench.code_version import code_version
from cervibench.datasets.summary import ImageFacts, Shard, as_facts
from cervibench.digest import digest
from cervibench.paths import DatasetFolder
from cervibench.specs import ORIGINAL, Stage
from cervibench.stages.runner import Runner
from cervibench.store import read_key, write_arrays
from cervibench.tables import read_table


def run_shard(
    stage: Stage,
    shard: Shard,
    folder: DatasetFolder,
    claims: Claims,
    *,
    samples: str,
    earlier: Sequence[Stage],
    earlier_shards: Iterable[str],
    out: str,
    network: Network | None = None,
    network_key: str | None = None,
) -> None:
    """Bring the shard's per-image files up to date, and stack their values in `out`.

    `earlier` has all the stages that this one needs, and `earlier_shards` the files of those that have a job.
    `network_key` stands for the network's weights, device and code.
    """
    chain = [replace(each, keeps_pictures=False) for each in (*earlier, stage)]
    code = code_version(*(each.function.name for each in chain), Runner.__module__)
    templates = [read_key(file).split()[0] for file in earlier_shards] if any(each.template for each in earlier) else []
    key = digest(chain, code, templates, shard.template, network_key)
    owner = DatasetFolder(folder.paths, (stage.template and stage.template.dataset) or folder.name)
    template = owner.picture(ORIGINAL, shard.template.image) if shard.template else None
    runner = Runner(stage, folder, earlier, key, template, network)

    images = list(filter(runner.applies_to, _images(samples, shard.number)))
    claims.add(file for facts in images for file in runner.files(facts.image))

    # With both digests in it, the file changes whenever the pictures and arrays that it stands for do.
    write_arrays(out, runner.table_part(images, announce=True), f"{key} {digest(shard)}", compressed=True)


def _images(samples: str, shard: int) -> list[ImageFacts]:
    columns = [field.name for field in fields(ImageFacts)]
    table = read_table(samples, [*columns, "shard"])
    own = table.filter(pc.equal(table["shard"], shard)).select(columns)
    return list(map(as_facts, own.to_pylist()))
