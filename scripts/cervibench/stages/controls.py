"""What the controls may see: the picture's size, its mean colour, and the geometry of its annotation."""

import cv2
import numpy as np

from cervibench.stages.sample import Outcome, Sample


def compute(sample: Sample) -> Outcome:
    """Geometry is the number of boxes, their area, their greatest width and height, and the outline's length.

    Each is taken as log(1 + x), in pixels of the working picture, and is 0 without an annotation.
    """
    width, height = np.array(sample.row["boxes"] or [(0, 0, 0, 0)]).T[2:]
    geometry = [np.count_nonzero(width), width @ height, width.max(), height.max(), sample.row["outline"]]
    return Outcome(
        {
            "size": np.log([sample.row["source_width"], sample.row["source_height"]]),
            "colour": cv2.mean(sample.picture("original"))[:3],
            "geometry": np.log1p(geometry),
        }
    )
