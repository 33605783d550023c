# Snakemake applies this to every run of the workflow.
rerun-incomplete: true # a run that was killed is taken up again without further flags
scheduler: greedy # the jobs are alike, and the default solver costs more than it saves
