"""Give each of five texture spectra to a nearest-prototype classifier and to a network."""

from collections.abc import Iterator

from cervibench.plan.method import Method, estimator, shortened
from cervibench.plan.settings import Settings

MODALITY, FEATURE_SET = "colposcopy", "spectra"
STAGES = ("spectra", "sub_images")
TASKS, NEEDS = ("grade", "binary"), "two classes or more"
SPECTRA = {"lbp": "LBP", "oc_lbp": "OC-LBP", "cs_ltp": "CS-LTP", "ics_ts": "ICS-TS", "ccr": "CCR"}
PUBLISHED_EPOCHS = 20_000
DEPTHS = (1, 3, 5)  # of the ablation
PROTOTYPES = estimator("cervibench.models.nearest:Prototypes")


def network(hidden_layers: int, epochs: int, learning_rate: float) -> Settings:
    name = "cervibench.models.network:FeedForward"
    return estimator(name, True, hidden_layers=hidden_layers, epochs=epochs, learning_rate=learning_rate)


def methods(config: Settings, task: str | None) -> Iterator[Method]:
    settings = config["spectra"]
    for name in SPECTRA:
        yield Method(f"spectra_prototype_{name}", "spectra", PROTOTYPES, {"sub_images": [name]}, headline=name == "lbp")
    for name in SPECTRA:
        epochs = settings["leak_free"]["epochs"][name]
        model = network(settings["hidden_layers"][name], epochs, settings["leak_free"]["learning_rate"])
        yield Method(
            f"spectra_network_{name}", "spectra", model, {"spectra": [name]}, note=shortened(epochs, PUBLISHED_EPOCHS)
        )
