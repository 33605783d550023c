"""From a method's declaration to a fitted estimator, and from that to scores."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import has_fit_parameter

from cervibench.arrays import Array
from cervibench.errors import InputError
from cervibench.loading import load
from cervibench.models.memo import Memo, Remembers
from cervibench.specs import Estimator


def build(estimator: Estimator, seed: int, memo: Memo | None = None, classes: Sequence[str] = ()) -> Any:
    """Any `random_state` left unset becomes `seed`. A `class_weight` by name becomes one by position in `classes`."""
    name, settings = estimator.constructor.name, estimator.constructor.keywords
    if estimator.class_weights:
        settings["class_weight"] = {at: estimator.class_weights.get(label, 1.0) for at, label in enumerate(classes)}
    if estimator.candidates:
        settings["candidates"] = [build(candidate, seed) for candidate in estimator.candidates]
    try:
        model = load(name)(**settings)
    except TypeError as error:
        raise InputError(f"{name} does not take the settings {settings}: {error}") from error

    unset = [key for key, value in model.get_params().items() if key.endswith("random_state") and value is None]
    model.set_params(**dict.fromkeys(unset, seed))
    if isinstance(model, Remembers):
        model.memo = memo
    steps = [gap_filler()] * estimator.fill_gaps + [StandardScaler()] * estimator.scale
    return make_pipeline(*steps, model) if steps else model


def gap_filler() -> SimpleImputer:
    return SimpleImputer(strategy="median", keep_empty_features=True)


def fit(model: Any, X: Array, y: Array, **known: Any) -> Any:
    """Fit, passing on each of `known` (such as the training rows' `groups`) that the estimator's `fit` names.

    scikit-learn's metadata routing is a global switch. With it on, a user's estimator that calls
    `cross_val_score(groups=…)` inside its `fit` would fail, so the signature decides.
    """
    last, prefix = (model[-1], f"{model.steps[-1][0]}__") if isinstance(model, Pipeline) else (model, "")
    model.fit(X, y, **{prefix + name: value for name, value in known.items() if has_fit_parameter(last, name)})
    return model


def class_scores(model: Any, X: Array, classes: int) -> Array:
    """A score from 0 to 1 for each of the classes 0 to `classes` − 1: probabilities, or the nearest thing on offer."""
    if hasattr(model, "predict_proba"):
        found = model.predict_proba(X)
    elif hasattr(model, "decision_function"):
        found = from_margins(model.decision_function(X))
    else:
        found = model.predict(X)[:, None] == model.classes_
    scores = np.zeros((len(X), classes))
    scores[:, model.classes_] = found
    return scores


def held_out_scores(
    labels: Array, tests: Sequence[Array], scored: Callable[[Array], Array], classes: int
) -> tuple[Array, Array]:
    """The labels and scores of the rows that the inner folds hold out. `scored` fits without one and scores it."""
    scores, held_out = np.zeros((len(labels), classes)), np.zeros(len(labels), bool)
    for test in tests:
        scores[test] = scored(test)
        held_out |= test
    return labels[held_out], scores[held_out]


def from_margins(margins: Array) -> Array:
    """The softmax of a decision function. It keeps the order and the prediction, and is not calibrated."""
    return softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins, axis=1)
