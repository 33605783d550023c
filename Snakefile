# fetch -> samples -> preprocess -> features -> fit and predict -> score -> statistics -> report

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")
HOME = Path(workflow.basedir)

# In a clone, the library beside this file comes before any installed copy, here and in every job.
sys.path.insert(0, str(HOME / "scripts"))

import cervibench.report
from cervibench.report.shown_settings import shown_settings
from cervibench.studies.declaration import all_studies
from cervibench.workflow.dag import end_with_our_messages, keep_records, quote_the_interpreter
from cervibench.workflow.declared import Declared
from cervibench.workflow.each_dataset import ForEachDataset
from cervibench.workflow.inputs import Inputs
from cervibench.workflow.launch import growing, share_library
from cervibench.workflow.makers import Makers
from cervibench.workflow.run import Run


configfile: HOME / "config" / "config.yaml"


report: "rules/captions/workflow.rst"


end_with_our_messages()

this_run = Run(config, HOME, lambda dataset: checkpoints.samples.get(dataset=dataset).output.summary)
settings = this_run.settings
paths = this_run.paths  # every file's pattern
declared = Declared(this_run)  # functions for `params`
inputs = Inputs(this_run, declared)  # functions for `input`
makers = Makers(this_run, declared)  # the same, for single files that are asked for
for_each_dataset = ForEachDataset(this_run.datasets)

ENVIRONMENT = str(HOME / "envs" / "environment.yaml")
PUBLISHED = str(HOME / "config" / "published.csv")

share_library(HOME / "scripts")
quote_the_interpreter()
keep_records(workflow, this_run)


wildcard_constraints:
    dataset="|".join(this_run.datasets),
    train="|".join(this_run.datasets),
    study="|".join(all_studies()),
    backbone="|".join(settings.backbones),
    stage=this_run.stage_names(lambda stage: True),
    shard=r"\d+",


rule all:
    input:
        report=paths.report,
        manuscript=paths.manuscript,
        tables=[paths.reproduction, paths.readings, paths.benchmark, paths.audit],
        features=inputs.crossed_features,
        figures=inputs.figure_folders,


include: "rules/targets.smk"
include: "rules/data.smk"
include: "rules/preprocess.smk"
include: "rules/features.smk"
include: "rules/fit.smk"
include: "rules/external.smk"
include: "rules/studies.smk"
include: "rules/explain.smk"
include: "rules/benchmark.smk"
include: "rules/report.smk"
include: "rules/manuscript.smk"
include: "rules/by_name.smk"
