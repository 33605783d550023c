"""Step 1: the grey picture aligned to the data set's reference image, with the motion that was found."""

from cervibench.images import to_gray
from cervibench.preprocess.registration import register, translate
from cervibench.stages.sample import Outcome, Sample


def registered(sample: Sample, registration: str, min_confidence: float) -> Outcome:
    gray, reference = sample.gray(), to_gray(sample.template())
    found = translate(gray, reference) if registration == "translation" else register(gray, reference, min_confidence)
    values = {name: float(getattr(found, name)) for name in ("angle", "scale", "confidence", "applied")}
    return Outcome({"down": found.shift[0], "right": found.shift[1], **values}, {"registered": found.image})
