"""As published: one round of five folds, and the best of the nine mixes picked on the test folds.

The paper has one image per patient, so its folds keep patients apart. They are the first leak_free repeat.
"""

from cervibench.evaluate.predictions import Predictions, ResultKey
from cervibench.specs import LEAK_FREE
from cervibench.studies.published_run import Setup
from cervibench.studies.superposition.study import BEST, INPUTS, MIXES, Superposition


def run(setup: Setup[Superposition]) -> dict[str, Predictions]:
    runs = {}
    for name in INPUTS.values():
        repeated = setup.fits[ResultKey(setup.task.name, LEAK_FREE, name)]
        runs[name] = repeated.where(repeated.repeat == 0)

    best = max((runs[INPUTS[mix]] for mix in MIXES), key=lambda mix: (mix.predicted == mix.truth).sum())
    return runs | {BEST: best}
