"""ResNet-50's pooled features of one or more square pictures."""

from cervibench.models.backbone import embed
from cervibench.stages.sample import Outcome, Sample


def compute(sample: Sample, model: str, device: str, steps: list[str]) -> Outcome:
    return Outcome({step: embed(model, device, sample.picture(step))["pooler_output"].ravel() for step in steps})
