"""The one loop that fits and predicts, for every method and protocol."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import sklearn

from cervibench.arrays import Array
from cervibench.errors import InputError
from cervibench.evaluate.dice import dice
from cervibench.evaluate.examples import Examples
from cervibench.evaluate.operating_points import Thresholds, thresholds
from cervibench.evaluate.predictions import Predictions, joined, worst
from cervibench.evaluate.protocols import Split
from cervibench.models.build import build, class_scores, fit, held_out_scores
from cervibench.models.checkpoints import Checkpoints
from cervibench.models.memo import Memo
from cervibench.models.splits import inner_tests
from cervibench.models.tuning.start import Start, own_start
from cervibench.segment.regions import REGION, pixel_counts
from cervibench.specs import Method

MANY_ROWS = 10_000  # one inner fold of so many is enough to set a threshold


@dataclass(frozen=True)
class Fitter:
    seed: int
    memo: Memo | None = None
    checkpoints: Checkpoints | None = None
    pretrained: Mapping[str, Start] = field(default_factory=dict)  # by backbone
    observer: Callable[[Any], None] | None = None  # is shown each model of `predict` once it is fitted
    inner_folds: int | None = None  # for the operating points; without, none are set

    def fit(self, method: Method, examples: Examples, rows: Array, groups: Array, for_saving: bool = False) -> Any:
        """Nothing of the other rows reaches the estimator: no feature, label, group or mask."""
        assert method.estimator
        targets = examples.masks if method.segments else examples.truth
        return fit(
            build(method.estimator, self.seed, self.memo, examples.classes),
            examples.X[rows],
            targets[rows],
            groups=groups,
            grades=examples.grades[rows],
            masks=examples.masks[rows],
            pretrained=own_start(method.network) if method.network else self.pretrained.get(method.backbone or ""),
            checkpoints=self.checkpoints,
            for_saving=for_saving,
        )

    def predict(self, method: Method, training: Examples, testing: Examples, splits: Iterable[Split]) -> Predictions:
        """Fit on each split's rows of `training`, and predict its rows of `testing`."""
        parts = []
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=method.role != "own"):
            for split in splits:
                model = self.fit(method, training, split.train, split.groups)
                if self.observer:
                    self.observer(model)
                found = self.thresholds(model, method, training, split.train, split.groups)
                parts.append(_predictions(model, method, testing, split, found))

        predictions = joined(parts)
        if not np.isfinite(predictions.scores).all():
            raise InputError(f"the method {method.name} gives scores that are not finite")
        return predictions

    def thresholds(
        self, model: Any, method: Method, examples: Examples, rows: Array, groups: Array
    ) -> Thresholds | None:
        """The operating points of a model that was fitted on `rows`, from those rows alone."""
        if not (self.inner_folds and examples.screening):
            return None
        if hasattr(model, "held_out_scores"):
            return thresholds(*model.held_out_scores())

        truth = examples.truth[rows]
        costly = method.trains_a_network or len(rows) > MANY_ROWS
        tests = inner_tests(truth, groups, self.inner_folds, self.seed)[: 1 if costly else None]

        def scored(test: Array) -> Array:
            return class_scores(self.fit(method, examples, rows[~test], groups[~test]), examples.X[rows[test]], 2)

        try:
            return thresholds(*held_out_scores(truth, tests, scored, classes=2))
        except ValueError as error:
            if method.role != "own":
                raise
            print(f"{method.name} has no operating points, since it fails on an inner fold: {error}")
            return Thresholds()


def _predictions(model: Any, method: Method, testing: Examples, split: Split, found: Thresholds | None) -> Predictions:
    X, outlines = testing.X[split.test], {}
    if method.segments:
        pairs = zip(testing.masks[split.test], model.segment(X))
        scores = np.array([pixel_counts(np.asarray(mask) == REGION, found) for mask, found in pairs], np.float64)
        if split.repeat == 0:
            shown = split.test[worst(dice(scores), testing.patients[split.test])]
            outlines = dict(zip(testing.rows[shown].tolist(), map(np.packbits, model.segment(testing.X[shown]))))
    else:
        scores = class_scores(model, X, len(testing.classes))

    return Predictions(
        classes=np.array(testing.classes),
        rows=testing.rows[split.test],
        repeat=np.full(len(X), split.repeat, np.int32),
        fold=np.full(len(X), split.fold, np.int32),
        truth=testing.truth[split.test],
        scores=scores,
        thresholds=np.tile(found, (len(X), 1)) if found else None,
        outlines=outlines,
    )
