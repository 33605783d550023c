"""As published: one round of five folds, and the best of the nine mixes picked on the test folds.

The paper has one image per patient, so its folds keep patients apart. They are the first leak_free repeat.
"""

from cervibench.evaluate.predictions import Run, as_run
from cervibench.evaluate.scoring import all_scores
from cervibench.plan.stages import MIXES
from cervibench.studies.published_run import Setup
from cervibench.studies.superposition.methods import INPUTS


def run(setup: Setup) -> dict[str, Run]:
    scores = all_scores(setup.data, [setup.methods[name] for name in INPUTS.values()])
    runs = {
        name: as_run(setup.data, setup.task, "leak_free", scores[f"{setup.task}/leak_free/{name}"][:1])
        for name in INPUTS.values()
    }
    best = max((runs[INPUTS[mix]] for mix in MIXES), key=lambda mix: (mix.predicted == mix.truth).sum())
    return runs | {"superposition_best": best}
