"""The figures of Tables 1 and 2, for each image."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cervibench.datasets.dataset import Dataset
from cervibench.segment.regions import measure
from cervibench.specs import Features, Method
from cervibench.studies.anfis.study import GLCM_FEATURES

NOTE = "class means, with our sizes in pixels and the paper's in µm"


def of_each_image(data: Dataset, classifier: Method, masks: Iterable[ArrayLike]) -> pd.DataFrame:
    """A row for each sample and its mask. The paper gives perimeter and area from a radius (equations 17 to 19).

    We take those for a circle's, and the radius for half the mean of width and height.
    """
    images = data.samples["image"].tolist()
    texture = data.inputs.matrix([Features(classifier.features[0].stage, GLCM_FEATURES)], images)
    sizes = pd.DataFrame(measure(np.asarray(mask)) for mask in masks)
    radius = (sizes["width"] + sizes["height"]) / 4
    circles = sizes.assign(perimeter=2 * np.pi * radius, area=np.pi * radius**2)
    return pd.DataFrame(texture, columns=GLCM_FEATURES).join(circles).astype(float)
