"""Step 1: the eleven square pictures that the network is given."""

from cervibench.images import centre_square, resize
from cervibench.preprocess.channels import mask_image, superpose
from cervibench.specs import ORIGINAL
from cervibench.stages.sample import Outcome, Sample


def square(sample: Sample, side: int, crop: bool) -> Outcome:
    """The centre of a photograph, or all of a cell."""
    rgb = sample.picture(ORIGINAL)
    return Outcome(pictures={"square": centre_square(rgb, side) if crop else resize(rgb, side, side)})


def superposed(sample: Sample, side: int, mixes: tuple[str, ...]) -> Outcome:
    """The mask image and its nine superpositions with the original."""
    rgb = sample.picture(ORIGINAL)
    original = centre_square(rgb, side)
    masked = centre_square(mask_image(rgb, sample.facts.boxes), side)
    return Outcome(pictures={"mask_image": masked} | {mix: superpose(original, masked, mix) for mix in mixes})
