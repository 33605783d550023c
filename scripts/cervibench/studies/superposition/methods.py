"""Give ResNet-50 the original, the mask image, or one of nine mixes of their channels."""

from collections.abc import Iterator, Sequence

from cervibench.plan.method import Method, best_of, classifier, estimator, shortened
from cervibench.plan.settings import Settings
from cervibench.plan.stages import MIXES

MODALITY, FEATURE_SET = "colposcopy", "resnet50"
STAGES = ("square", "superposed")
TASKS, NEEDS = ("binary_outlined", "binary"), "the setting `positive` and an expert's boxes or masks"
PUBLISHED_EPOCHS, PUBLISHED_SIDE = 200, 256
# Each input's preprocessing step and its method.
INPUTS = {
    "square": "superposition_original",
    "mask_image": "superposition_mask",
    **{mix: f"superposition_{mix.replace('+', '_').lower()}" for mix in MIXES},
}


def mode(settings: Settings) -> str:
    """The mode in words, for every table."""
    frozen = settings["mode"] == "frozen"
    words = ["frozen ResNet-50 with a trained head" if frozen else "fine-tuned ResNet-50"]
    words += [] if frozen else [shortened(settings["epochs"], PUBLISHED_EPOCHS)]
    words += [] if settings["side"] == PUBLISHED_SIDE else [f"{settings['side']} pixels a side"]
    return ", ".join(filter(None, words))


def methods(config: Settings, task: str | None) -> Iterator[Method]:
    """Fine-tuning is so costly that it runs on the study's own task and folds only, in a job per input."""
    settings = config["superposition"]
    frozen = settings["mode"] == "frozen"
    schedule = {key: settings[key] for key in ("epochs", "batch_size", "learning_rate", "bfloat16")}
    backbone = {"model": config["backbones"]["resnet50"], "device": config["device"]}
    tuned = estimator("cervibench.models.finetune:FineTuned", **backbone, **schedule)
    model = classifier("logistic", C=settings["C"]) if frozen else tuned

    def declare(name: str, model: Settings, steps: Sequence[str]) -> Method:
        boxed = steps != ["square"]
        common: Settings = {"needs_annotation": boxed, "needs_boxes": boxed, "note": mode(settings)}
        common["headline"] = name == "superposition_best"
        if frozen:
            return Method(
                name, "superposition", model, {"resnet50_superposed" if boxed else "resnet50": steps}, **common
            )
        files, only = [f"preprocessed/{step}/{{}}.png" for step in steps], {task: ["leak_free"]} if task else {}
        return Method(name, name, model, files=files, stages=["superposed" if boxed else "square"], only=only, **common)

    for step, name in INPUTS.items():
        yield declare(name, model, [step])
    yield declare("superposition_best", best_of(config, [model], len(MIXES), tried=None if frozen else 1), MIXES)
