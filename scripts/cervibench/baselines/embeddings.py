"""A pretrained network's description of the whole picture."""

from collections.abc import Sequence

from cervibench.backbones.anatomy import Embedding
from cervibench.images import resize
from cervibench.specs import ORIGINAL
from cervibench.stages.sample import Outcome, Sample, Viewing


def pooled(sample: Sample, side: int) -> Viewing:
    """Of any network: the mean of its last grid, and its class token if it has one. Registers are left out."""

    def describe(seen: Sequence[Embedding]) -> Outcome:
        last = seen[0].layers[-1]
        return Outcome({"token": last.token, "mean": last.mean} if last.has_token else {"mean": last.mean})

    fitted = sample.anatomy().fitted(side)
    return Viewing([resize(sample.picture(ORIGINAL), fitted, fitted)], describe)
