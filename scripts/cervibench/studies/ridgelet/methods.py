"""Equalise, transform, give four kinds of features to a network, and segment the images that it calls abnormal."""

from collections.abc import Iterator

from cervibench.plan.method import Method, estimator, stored_mask
from cervibench.plan.settings import Settings

MODALITY, FEATURE_SET = "colposcopy", "ridgelet"
STAGES = ("ahe", "coefficients", "ridgelet", "bright_lesion")
TASKS, NEEDS = ("binary",), "the setting `positive`"
# The paper's ablation: each row of its Table 3, with our method's name and its features.
ABLATION = {
    "GLRLM": ("ridgelet_glrlm", ["glrlm"]),
    "GLRLM+FRT": ("ridgelet_glrlm_frt", ["glrlm", "ridgelet"]),
    "GLRLM+FRT+MIF": ("ridgelet_glrlm_frt_mif", ["glrlm", "ridgelet", "legendre", "hu"]),
    "GLRLM+FRT+MIF+ELTP": ("ridgelet", ["glrlm", "ridgelet", "legendre", "hu", "eltp"]),
}


def methods(config: Settings, task: str | None) -> Iterator[Method]:
    settings = {key: config["ridgelet"][key] for key in ("hidden_units", "epochs", "learning_rate")}
    network = estimator("cervibench.models.network:FeedForward", True, **settings)
    for name, features in ABLATION.values():
        yield Method(
            name, "ridgelet", network, {"ridgelet": features}, stages=["bright_lesion"], headline=name == "ridgelet"
        )
    yield stored_mask("ridgelet", "bright_lesion")
