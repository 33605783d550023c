"""The mask image and its nine superpositions with the original."""

from cervibench.images import centre_square
from cervibench.preprocess.channels import mask_image, superpose
from cervibench.stages.sample import Outcome, Sample


def compute(sample: Sample, side: int, mixes: list[str]) -> Outcome:
    rgb = sample.picture("original")
    square, masked = centre_square(rgb, side), centre_square(mask_image(rgb, sample.row["boxes"]), side)
    return Outcome(pictures={"mask_image": masked} | {mix: superpose(square, masked, mix) for mix in mixes})
