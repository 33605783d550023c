"""Entry point of the rules `explain_errors` and `explain_image`."""

from typing import Any

from cervibench.backbones.frozen import FrozenNetwork
from cervibench.backbones.weights import read_weights
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.explaining import Explainer
from cervibench.evaluate.occlusion import write_heat_maps
from cervibench.evaluate.predictions import read_results
from cervibench.evaluate.resuming import resumable_fitter
from cervibench.figures.heat_maps import LEGEND, heat_gallery
from cervibench.figures.saving import save_figure
from cervibench.job import job
from cervibench.store import read_arrays

snakemake: Any

with job(snakemake) as claims:
    inputs, params, wildcards = snakemake.input, snakemake.params, snakemake.wildcards
    data = Dataset(params.folder, inputs.samples, inputs.summary, inputs.features)
    with resumable_fitter(
        [params.method],
        params.folder,
        claims,
        job="/".join(["explain", *wildcards]),
        seed=params.seed,
        weights=read_weights(inputs.start_weights),
    ) as fitter:
        explainer = Explainer(
            data=data,
            method=params.method,
            stages=params.stages,
            networks={each.backbone: FrozenNetwork(each, params.device) for each in read_weights(inputs.stage_weights)},
            folds=read_arrays(inputs.folds),
            fitter=fitter,
        )
        if image := wildcards.get("image"):
            task = data.summary.task(wildcards.task)
            figure = heat_gallery(data, task, explainer.of_images(task, [image]))
            marks = [*data.summary.marks, params.method.note]
            save_figure(figure, [snakemake.output.figure], 200, marks, f"{params.method.term.title}. {LEGEND}")
        else:
            write_heat_maps(snakemake.output.maps, explainer.of_worst_errors(read_results(inputs.fits)))
