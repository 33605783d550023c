# snakemake --profile profiles/slurm. Add your site's account and partition as docs/cluster.md shows.
executor: slurm
jobs: 100
retries: 2 # each retry doubles a job's memory and time
latency-wait: 30
local-cores: 2
slurm-status-command: squeue # works without accounting
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
# Short jobs share one submission.
groups:
  preprocess: images
  denoise: images
  ahe: images
  ridgelet_transform: images
  registration: images
  segment: images
  extract_features: images
  feature_table: tables
  measurement_table: tables
  clinical_table: tables
  study: figures
  compare: figures
group-components:
  images: 8
  tables: 16
  figures: 4
