# fetch -> samples -> preprocess -> features -> fit and predict -> score -> statistics -> report

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")
HOME = Path(workflow.basedir)

# In a clone, the library beside this file comes before any installed copy, here and in every job.
sys.path.insert(0, str(HOME / "scripts"))

from cervibench.plan.catalogue import STUDIES
from cervibench.plan.jobs import Jobs, growing
from cervibench.plan.launch import lock_results, share_library

share_library(HOME / "scripts")


configfile: HOME / "config" / "config.yaml"


report: "rules/captions/workflow.rst"


jobs = Jobs(config, HOME, lambda dataset: checkpoints.samples.get(dataset=dataset).output.plan)
RESULTS = jobs.results
DATASET = f"{RESULTS}/datasets/{{dataset}}"
LOGS = f"{RESULTS}/logs"
ENVIRONMENT = str(HOME / "envs" / "environment.yaml")


onstart:
    lock_results(RESULTS)


wildcard_constraints:
    dataset="|".join(jobs.datasets),
    study="|".join(STUDIES),


rule all:
    input:
        f"{RESULTS}/report/index.html",
        f"{RESULTS}/reproduction.csv",
        f"{RESULTS}/benchmark.csv",
        f"{RESULTS}/audit.csv",


include: "rules/targets.smk"
include: "rules/data.smk"
include: "rules/stages.smk"
include: "rules/fit.smk"
include: "rules/studies.smk"
include: "rules/benchmark.smk"
include: "rules/report.smk"
