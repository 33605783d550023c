"""Denoise, find the nucleus, take the GLCM of the region about it, and give each feature alone to two classifiers."""

from collections.abc import Iterator

from cervibench.plan.method import Method, best_of, classifier, stored_mask
from cervibench.plan.settings import Settings

MODALITY, FEATURE_SET = "cytology", "glcm"
STAGES = ("denoised", "nucleus", "glcm")
TASKS, NEEDS = ("binary",), "the setting `positive`"
# In the order of the paper's Table 1.
FEATURES = (
    "cluster_prominence",
    "cluster_shade",
    "energy",
    "entropy",
    "correlation",
    "contrast",
    "homogeneity",
    "maximum_probability",
)


def methods(config: Settings, task: str | None) -> Iterator[Method]:
    settings = config["glcm"]
    models = {
        "svm": classifier("svm", C=settings["C"], gamma=settings["gamma"]),
        "knn": classifier("knn", n_neighbors=settings["neighbours"]),
    }
    for kind, model in models.items():
        for feature in FEATURES:
            winner = (kind, feature) == ("svm", "cluster_shade")
            yield Method(f"glcm_{kind}_{feature}", "glcm", model, {"glcm": [feature]}, headline=winner)
        yield Method(f"glcm_{kind}_all", "glcm", model, {"glcm": FEATURES})
    yield Method("glcm_best", "glcm", best_of(config, list(models.values()), len(FEATURES)), {"glcm": FEATURES})
    yield stored_mask("glcm", "nucleus")
