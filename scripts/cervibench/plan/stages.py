"""The per-image stages: what each reads, which settings it takes and which pictures it leaves."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from cervibench.errors import InputError
from cervibench.plan.code import code_digest, digest, file_state
from cervibench.plan.settings import Settings

# The superposition paper's inputs besides the original, in the order of its Table 1.
MIXES = tuple(f"M{masked}+{kept}" for masked in "RGB" for kept in ("OG+OB", "OG+OR", "OB+OR"))
BOXED_INPUTS = ("mask_image", *MIXES)


class Stage(NamedTuple):
    """A module of `cervibench.stages`. One that leaves `pictures` is a preprocessing step; others are feature sets."""

    module: str
    settings: Settings
    needs: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()
    annotation: str | None = None  # "optional": it reads the annotation; "boxes": and runs only where there are boxes
    backbone: str | None = None


def pick(section: Settings, *keys: str) -> Settings:
    return {key: section[key] for key in keys}


def declare(config: Settings, modality: str = "colposcopy", reference: Settings | None = None) -> dict[str, Stage]:
    glcm, spectra, ridgelet, anfis = (config[study] for study in ("glcm", "spectra", "ridgelet", "anfis"))
    photographs = modality == "colposcopy"
    codes = {"size": spectra["size"] if photographs else None, "threshold": spectra["threshold"]}
    transform = pick(ridgelet, "prime", "wavelet", "wavelet_levels")
    side = pick(config["superposition"], "side")

    def segmentation(name: str, function: str, source: str, settings: Settings) -> Stage:
        arguments = {"function": function, "source": source, "name": name, **settings}
        return Stage("segmentation", arguments, () if source == "original" else (source,), (name, f"{name}_overlay"))

    def embedding(backbone: str, **settings: Any) -> Settings:
        return {"model": config["backbones"][backbone], "device": config["device"], **settings}

    stages = {
        "denoised": Stage("denoised", pick(glcm, "wavelet", "wavelet_levels"), pictures=("denoised",)),
        "nucleus": segmentation("nucleus", "dark_nucleus", "denoised", pick(glcm, "radius")),
        "glcm": Stage("glcm", pick(glcm, "region", "levels", "angle"), ("denoised", "nucleus")),
        "spectra": Stage("spectra", codes),
        "sub_images": Stage("sub_images", codes | pick(spectra, "sub_images", "sub_image_side") | pick(config, "seed")),
        "ahe": Stage("ahe", pick(ridgelet, "window"), pictures=("ahe",)),
        "coefficients": Stage("coefficients", transform, ("ahe",), ("coefficients",)),
        "ridgelet": Stage(
            "ridgelet",
            transform | pick(ridgelet, "directions", "features_from", "levels", "moment_order"),
            ("ahe", "coefficients"),
        ),
        "bright_lesion": segmentation("bright_lesion", "bright_lesion", "original", pick(ridgelet, "sigma", "radius")),
        "registered": Stage(
            "registered", {"reference": reference, **pick(anfis, "min_confidence")}, pictures=("registered",)
        ),
        "anfis": Stage("anfis", pick(anfis, "levels", "angle", "trinary_threshold"), ("registered",)),
        "dark_lesion": segmentation(
            "dark_lesion", "dark_lesion", "original", {"threshold": anfis["dark_threshold"], "radius": anfis["radius"]}
        ),
        "square": Stage("square", {**side, "crop": photographs}, pictures=("square",)),
        "superposed": Stage("superposed", {**side, "mixes": MIXES}, pictures=BOXED_INPUTS, annotation="boxes"),
        "resnet50": Stage("resnet50", embedding("resnet50", steps=["square"]), ("square",), backbone="resnet50"),
        "resnet50_superposed": Stage(
            "resnet50", embedding("resnet50", steps=BOXED_INPUTS), ("superposed",), (), "boxes", "resnet50"
        ),
        "dinov2": Stage("dinov2", embedding("dinov2", **config["dinov2_input"][modality]), backbone="dinov2"),
        "controls": Stage("controls", {}, annotation="optional"),
    }
    for name, own in config["features"].items():
        if name in stages:
            raise InputError(f"features.{name}: that name belongs to a built-in stage")
        stages[name] = Stage("own_features", {"function": own["function"], "settings": own.get("settings", {})})
    return stages


def specify(stages: dict[str, Stage], name: str) -> Settings:
    """All that a job needs to run a stage, as plain data. Its `key` changes with any setting or code up the chain."""
    stage = stages[name]
    own_code = [stage.settings["function"]] if stage.module == "own_features" else []
    spec = {
        **stage._asdict(),
        "name": name,
        "code": code_digest(f"cervibench.stages.{stage.module}", "cervibench.stages.runner", *own_code),
        "weights": [file_state(f"{stage.settings['model']}/model.safetensors")] if stage.backbone else [],
        "needs": [specify(stages, need) for need in stage.needs],
    }
    return {**spec, "key": digest(spec)}


def chain(specs: Iterable[Settings]) -> dict[str, Settings]:
    """The stages and all that they need, by name, each after its needs."""
    found: dict[str, Settings] = {}
    for spec in specs:
        found |= chain(spec["needs"]) | {spec["name"]: spec}
    return found


def shard_count(images: int) -> int:
    """A power of two near √images / 6: jobs stay few at any size, and the count seldom changes as images are added."""
    return 1 << max(int(images**0.5 / 6).bit_length() - 1, 0)
