"""Step 2: four GLCM features of the registered picture, and statistics of its seven maps."""

from cervibench.features.cooccurrence import glcm, matrix_features
from cervibench.features.local_maps import grey_level_maps, trinary_maps
from cervibench.features.summaries import summarize
from cervibench.images import resize
from cervibench.stages.sample import Outcome, Sample


def texture(sample: Sample, cooccurrence: str, levels: int, angle: int, trinary_threshold: int) -> Outcome:
    gray = sample.gray("registered")
    if cooccurrence == "pairs":
        found = glcm(gray, levels, angle, symmetric=False)
    else:  # the picture itself in the matrix's place, which gives values like those of the paper's Table 1
        found = matrix_features(resize(gray, levels, levels))
    maps = grey_level_maps(gray) | trinary_maps(gray, trinary_threshold)
    kept = {name: found[name] for name in ("contrast", "correlation", "energy", "homogeneity")}
    return Outcome(kept | {name: summarize(values) for name, values in maps.items()})
