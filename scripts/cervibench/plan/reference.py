"""The declaration of the reference method and of its ablation."""

from collections.abc import Iterator

from cervibench.plan.method import Method, estimator, shortened
from cervibench.plan.settings import Settings

FULL_STEPS = 200
PARTS = ("shape", "texture", "embedding")


def methods(config: Settings, plan: Settings) -> Iterator[Method]:
    """`reference` both classifies and segments, so it is declared once for each kind of task."""
    settings, cells = config["reference"], plan["modality"] == "cytology"
    masked = any(task["segments"] for task in plan["tasks"].values())
    cut = shortened(settings["steps"], FULL_STEPS, "steps") if cells else ""
    note = cut if masked else "too few masks to learn from: the region is the whole picture"
    shared = {"modality": plan["modality"], "steps": settings["steps"]}

    def declare(name: str, segments: bool, **changes: object) -> Method:
        module = "segmenter:ReferenceSegmenter" if segments else "classifier:ReferenceClassifier"
        model = estimator(f"cervibench.models.reference.{module}") | {"settings": shared | changes}
        files, whole = ["preprocessed/original/{}.png", "features/dinov2/{}.npz"], name == "reference"
        role = "reference" if whole else "ablation"
        return Method(name, "reference", model, {}, files, ["dinov2"], role, segments, headline=whole, note=note)

    # On photographs the embedding mostly recognises the patient, so it is left out where there is a lesion to measure.
    parts = PARTS if cells or not masked else PARTS[:2]
    yield declare("reference", False, segmenting=masked, parts=parts)
    yield declare("reference", True)
    if settings["ablation"]:
        for part in PARTS:
            name = f"reference_{'without' if part in parts else 'with'}_{part}"
            yield declare(name, False, segmenting=masked, parts=sorted(set(parts) ^ {part}))
        if masked:
            yield declare("reference_without_segmenter", False, segmenting=False, parts=PARTS)
        if cells:
            yield declare("reference_without_refinement", True, refine=False)
