"""Reading all of a data set's pictures. What one file leaves open, the others may settle."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from cervibench.code_version import code_version
from cervibench.datasets.ingest import Ingested, ingest
from cervibench.datasets.listing import Conventions, Entry
from cervibench.digest import digest
from cervibench.errors import AmbiguousError, InputError
from cervibench.paths import DatasetFolder

SHOWN = 3  # of the masks that the same setting would settle


class Intake(NamedTuple):
    readable: list[tuple[Entry, Ingested]]
    unreadable: list[tuple[Entry, str]]
    ambiguous: list[str]  # problems that leaving an image out would only hide
    conventions: Conventions  # by which they were read in the end


def take_in(
    entries: Sequence[Entry], folder: DatasetFolder, longest_side: int, conventions: Conventions, threads: int = 1
) -> Intake:
    code = digest(code_version(ingest.__module__))

    def attempt(entry: Entry, by: Conventions) -> Ingested | InputError:
        try:
            return ingest(entry, folder, longest_side, by, code)
        except InputError as error:
            return error

    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(lambda entry: attempt(entry, conventions), entries))
        settled = _settled(conventions, [result for result in results if isinstance(result, Ingested)])
        again = [at for at, result in enumerate(results) if _may_change(result, settled)]
        for at, result in zip(again, pool.map(lambda at: attempt(entries[at], settled), again)):
            results[at] = result

    readable, unreadable, ambiguous = [], [], []
    for entry, result in zip(entries, results):
        if isinstance(result, Ingested):
            readable.append((entry, result))
            continue
        message = f"{entry.where}: {result}" if entry.where else str(result)
        if isinstance(result, AmbiguousError):
            ambiguous.append(message)
        else:
            unreadable.append((entry, message))

    if len(ambiguous) > SHOWN + 1:
        ambiguous[SHOWN:] = [f"{len(ambiguous) - SHOWN} more masks are as unclear"]
    return Intake(readable, unreadable, ambiguous or _disagreeing_masks(readable), settled)


def _settled(conventions: Conventions, found: Sequence[Ingested]) -> Conventions:
    """A picture that needs two bits fewer than others is a dark one of the same camera."""
    depths = {each.depth for each in found if each.depth}
    grounds = {each.sides.ground for each in found if each.sides and each.sides.sure}
    return replace(
        conventions,
        depths=tuple(sorted(depth for depth in depths if depth + 2 not in depths)) or conventions.depths,
        grounds=tuple(sorted(grounds.union(conventions.grounds))),
    )


def _may_change(result: Ingested | InputError, settled: Conventions) -> bool:
    if isinstance(result, InputError):
        return isinstance(result, AmbiguousError) and bool(settled.grounds)
    other_ground = result.sides and not result.sides.sure and result.sides.region in settled.grounds
    return bool(other_ground) or result.depth not in (None, *settled.depths)


def _disagreeing_masks(readable: Sequence[tuple[Entry, Ingested]]) -> list[str]:
    masked = [(entry, found) for entry, found in readable if found.facts.masked]
    grounds = {found.sides.ground: entry.mask for entry, found in masked if found.sides}
    for entry, found in masked:
        if found.sides and (region := found.sides.region) in grounds:
            return [
                f"{region} looks like the region in {entry.mask}, but like the ground in {grounds[region]}. Say which "
                f"it is, under the data set: `mask_values: {{region: {region}}}` or `mask_values: {{ground: {region}}}`"
            ]
    return []
