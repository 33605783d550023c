"""Step 2: four GLCM features of the registered picture, and statistics of its seven maps."""

from cervibench.features.cooccurrence import glcm
from cervibench.features.local_maps import grey_level_maps, trinary_maps
from cervibench.features.summaries import summarize
from cervibench.stages.sample import Outcome, Sample


def texture(sample: Sample, levels: int, angle: int, trinary_threshold: int) -> Outcome:
    gray = sample.gray("registered")
    texture = glcm(gray, levels, angle, symmetric=False)
    maps = grey_level_maps(gray) | trinary_maps(gray, trinary_threshold)
    kept = {name: texture[name] for name in ("contrast", "correlation", "energy", "homogeneity")}
    return Outcome(kept | {name: summarize(values) for name, values in maps.items()})
