"""The one loop that fits and predicts, for every method and protocol."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sklearn

from cervibench.arrays import Array
from cervibench.errors import InputError
from cervibench.evaluate.examples import Examples
from cervibench.evaluate.predictions import Predictions, joined
from cervibench.evaluate.protocols import Split
from cervibench.models.build import build, class_scores, fit
from cervibench.models.checkpoints import Checkpoints
from cervibench.models.memo import Memo
from cervibench.segment.regions import REGION, pixel_counts
from cervibench.specs import Method


@dataclass(frozen=True)
class Fitter:
    seed: int
    memo: Memo | None = None
    checkpoints: Checkpoints | None = None
    pretrained: Mapping[str, Any] = field(default_factory=dict)  # networks, by backbone
    observer: Callable[[Any], None] | None = None  # is shown each model of `predict` once it is fitted

    def fit(self, method: Method, examples: Examples, rows: Array, groups: Array) -> Any:
        """Nothing of the other rows reaches the estimator: no feature, label, group or mask."""
        assert method.estimator
        targets = examples.masks if method.segments else examples.truth
        return fit(
            build(method.estimator, self.seed, self.memo),
            examples.X[rows],
            targets[rows],
            groups=groups,
            grades=examples.grades[rows],
            masks=examples.masks[rows],
            pretrained=self.pretrained.get(method.backbone or ""),
            checkpoints=self.checkpoints,
        )

    def predict(self, method: Method, training: Examples, testing: Examples, splits: Iterable[Split]) -> Predictions:
        """Fit on each split's rows of `training`, and predict its rows of `testing`."""
        parts = []
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=method.role != "own"):
            for split in splits:
                model = self.fit(method, training, split.train, split.groups)
                if self.observer:
                    self.observer(model)
                parts.append(_predictions(model, method, testing, split))

        predictions = joined(parts)
        if not np.isfinite(predictions.scores).all():
            raise InputError(f"the method {method.name} gives scores that are not finite")
        return predictions


def _predictions(model: Any, method: Method, testing: Examples, split: Split) -> Predictions:
    X = testing.X[split.test]
    if method.segments:
        pairs = zip(testing.masks[split.test], model.segment(X))
        scores = np.array([pixel_counts(np.asarray(mask) == REGION, found) for mask, found in pairs], np.float64)
    else:
        scores = class_scores(model, X, len(testing.classes))

    return Predictions(
        classes=np.array(testing.classes),
        rows=testing.rows[split.test],
        repeat=np.full(len(X), split.repeat, np.int32),
        fold=np.full(len(X), split.fold, np.int32),
        truth=testing.truth[split.test],
        scores=scores,
        flagged=model.flag(scores) if hasattr(model, "flag") and len(testing.classes) == 2 else None,
    )
