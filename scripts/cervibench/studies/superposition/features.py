"""Step 2, where the network is frozen: its pooled features of one or more of the inputs."""

from cervibench.stages.sample import Outcome, Sample


def pooled(sample: Sample, steps: tuple[str, ...]) -> Outcome:
    return Outcome({step: sample.embed(sample.picture(step))["pooler_output"].ravel() for step in steps})
