rule fetch:
    """Download and check a public data set, or generate phantoms."""
    input:
        lambda wildcards: jobs.fetch(**wildcards).inputs,
    output:
        touch(f"{RESULTS}/sources/{{dataset}}.done"),
    log:
        f"{LOGS}/fetch/{{dataset}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(120),
    params:
        job=lambda wildcards: jobs.fetch(**wildcards).settings,
    script:
        "../scripts/fetch.py"


rule weights:
    """Download a pretrained network to the hub's cache, so that compute nodes need no network."""
    input:
        lambda wildcards: jobs.weights(**wildcards).inputs,
    output:
        f"{RESULTS}/sources/{{backbone}}.revision",
    log:
        f"{LOGS}/weights/{{backbone}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.weights(**wildcards).settings,
    script:
        "../scripts/fetch_weights.py"


checkpoint samples:
    """Check every file, decode each picture once, merge the groups that share a picture, and set the tasks."""
    input:
        lambda wildcards: jobs.samples(**wildcards).inputs,
    output:
        plan=f"{DATASET}/cache/plan.json",
        table=f"{DATASET}/cache/samples.parquet",
        sheet=f"{DATASET}/samples.csv",
    log:
        f"{LOGS}/samples/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(4000),
        runtime=growing(120),
    params:
        job=lambda wildcards: jobs.samples(**wildcards).settings,
    script:
        "../scripts/check_samples.py"
