# Snakemake applies this to every run of the workflow.
rerun-incomplete: true # a run that was killed is taken up again without further flags
nolock: true # the workflow locks its results folder itself, with a lock that a killed run does not leave behind
scheduler: greedy # the jobs are alike, and the default solver costs more than it saves
rerun-triggers: [mtime] # which leaves the others out: the records in the results folder decide (docs/rebuilds.md)
