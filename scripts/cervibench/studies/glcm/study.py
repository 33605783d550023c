"""Denoise, find the nucleus, take the GLCM of the region about it, and give each feature alone to two classifiers."""

from collections.abc import Iterator
from typing import Literal

from cervibench.models.declare import CLASSIFIER_TERMS, best_of, classifier, stored_mask
from cervibench.settings import Amount, Angle, Count, Levels, Settings, Several, StudySection, Text
from cervibench.specs import Features, Method, Modality, Stage, Task, call
from cervibench.studies.declaration import KeyFigure, Paper, PaperData, Study
from cervibench.wording import Term

HERE = __package__
FEATURES_IN_WORDS = Term(
    "co-occurrence texture", "eight measures of which grey levels lie side by side in the darkest region"
)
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
CLASSIFIERS = {"svm": "SVM", "knn": "k-NN"}
ALONE = {
    f"{title}, {feature.replace('_', ' ')}": f"glcm_{kind}_{feature}"
    for feature in FEATURES
    for kind, title in CLASSIFIERS.items()
}
# Each item of our tables, and its method.
ITEMS = ALONE | {f"{title}, all eight": f"glcm_{kind}_all" for kind, title in CLASSIFIERS.items()}
ITEMS["best of the 16"] = "glcm_best"
NAMED_WINNER = "glcm_svm_cluster_shade"


class Glcm(StudySection):
    wavelet: Text
    wavelet_levels: Count
    radius: Count
    otsu_classes: Literal[2, 3]
    region: Several
    region_from: Literal["crop", "resized"]
    levels: Levels
    angle: Angle
    gamma: Amount
    C: Amount
    neighbours: Count
    cells_per_class: Several
    class_ratio: tuple[Count, Count]
    draws: Count


def stages(own: Glcm, settings: Settings, modality: Modality) -> Iterator[Stage]:
    yield Stage(
        name="denoised",
        function=call(f"{HERE}.denoising:denoised", wavelet=own.wavelet, wavelet_levels=own.wavelet_levels),
        pictures=("denoised",),
        keeps_pictures=True,
    )
    yield Stage(
        name="nucleus",
        function=call(f"{HERE}.segmentation:nucleus", radius=own.radius, classes=own.otsu_classes),
        needs=("denoised",),
        pictures=("nucleus", "nucleus_overlay"),
        outlines="every image",
    )
    texture = call(
        f"{HERE}.features:texture", region=own.region, region_from=own.region_from, levels=own.levels, angle=own.angle
    )
    yield Stage(name="glcm", function=texture, needs=("denoised", "nucleus"))


def methods(own: Glcm, settings: Settings, task: Task | None) -> Iterator[Method]:
    classifiers = {
        "svm": classifier("svm", C=own.C, gamma=own.gamma),
        "knn": classifier("knn", n_neighbors=own.neighbours),
    }
    all_eight = (Features("glcm", FEATURES),)
    for kind, estimator in classifiers.items():
        model = CLASSIFIER_TERMS[kind]
        for feature in FEATURES:
            name, measure = f"glcm_{kind}_{feature}", feature.replace("_", " ")
            yield Method(
                name=name,
                family="glcm",
                title=f"{model.title} on {measure}",
                about=f"{model.about}, given one measure of the texture of the darkest region",
                estimator=estimator,
                features=(Features("glcm", (feature,)),),
                headline=name == NAMED_WINNER,
            )
        yield Method(
            name=f"glcm_{kind}_all",
            family="glcm",
            title=f"{model.title} on all eight measures",
            about=f"{model.about}, given {FEATURES_IN_WORDS.about}",
            estimator=estimator,
            features=all_eight,
        )

    yield Method(
        name="glcm_best",
        family="glcm",
        title="Best single measure",
        about="the best of eight measures of texture and two classifiers, picked on the training images",
        estimator=best_of(classifiers.values(), blocks=len(FEATURES), folds=settings.evaluation.inner_folds),
        features=all_eight,
    )
    about = "a rule that outlines the darkest region near the middle, and learns nothing"
    yield stored_mask("glcm_threshold", family="glcm", stage="nucleus", title="Nucleus threshold", about=about)


def in_brief(own: Glcm) -> str:
    return f"a test set of {own.class_ratio[0]}:{own.class_ratio[1]}"


STUDY = Study(
    name="glcm",
    paper=Paper(
        authors="Amole and Osalusi",
        year=2018,
        subject="the texture of the nucleus in Pap-smear cells",
        published_in="ASTESJ 3(4), doi:10.25046/aj030420",
        items={"SVM, cluster shade": "telling two classes of cell apart by one measure of texture"},
    ),
    settings=Glcm,
    modality="cytology",
    tasks=("binary",),
    needs="the setting `positive`",
    paper_data=PaperData("herlev", task="cis_vs_light"),
    stages=stages,
    feature_set="glcm",
    features=FEATURES_IN_WORDS,
    methods=methods,
    in_brief=in_brief,
    key_figures=(
        KeyFigure("SVM, cluster shade", "accuracy"),
        KeyFigure("SVM, cluster shade", "balanced_accuracy"),
        KeyFigure("best of the 16", "accuracy"),
        KeyFigure("nucleus", "dice"),
    ),
)
