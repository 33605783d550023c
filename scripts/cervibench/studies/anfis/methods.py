"""Register, give GLCM, grey-level and trinary features to an ANFIS, and segment the images that it calls abnormal."""

from collections.abc import Iterator

from cervibench.plan.method import Method, estimator, stored_mask
from cervibench.plan.settings import Settings

MODALITY, FEATURE_SET = "colposcopy", "anfis"
STAGES = ("registered", "anfis", "dark_lesion")
TASKS, NEEDS = ("binary",), "the setting `positive`"


def methods(config: Settings, task: str | None) -> Iterator[Method]:
    settings = {key: config["anfis"][key] for key in ("rules", "epochs", "learning_rate", "ridge")}
    model = estimator("cervibench.models.anfis:ANFISClassifier", **settings)
    yield Method("anfis", "anfis", model, {"anfis": None}, stages=["dark_lesion"], headline=True)
    yield stored_mask("anfis", "dark_lesion")
