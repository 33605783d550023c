"""What the controls may see: the picture's size, its mean colour, and the geometry of its annotation."""

import cv2
import numpy as np

from cervibench.specs import ORIGINAL
from cervibench.stages.sample import Outcome, Sample


def describe(sample: Sample) -> Outcome:
    """Geometry is the number of boxes, their area, their greatest width and height, and the outline's length.

    Each is taken as log(1 + x), in pixels of the working picture, and is 0 without an annotation.
    """
    facts = sample.facts
    width, height = np.array(facts.boxes or [(0, 0, 0, 0)]).T[2:]
    geometry = [np.count_nonzero(width), width @ height, width.max(), height.max(), facts.outline]
    return Outcome(
        {
            "size": np.log([facts.source_width, facts.source_height]),
            "colour": cv2.mean(sample.picture(ORIGINAL))[:3],
            "geometry": np.log1p(np.array(geometry)),
        }
    )
