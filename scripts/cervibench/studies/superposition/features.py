"""Step 2, where the network is frozen: its pooled features of one or more of the inputs."""

from collections.abc import Sequence

from cervibench.backbones.anatomy import Embedding
from cervibench.stages.sample import Outcome, Sample, Viewing


def pooled(sample: Sample, steps: tuple[str, ...]) -> Viewing:
    def describe(seen: Sequence[Embedding]) -> Outcome:
        return Outcome({step: embedding.pooled for step, embedding in zip(steps, seen)})

    return Viewing(list(map(sample.picture, steps)), describe)
