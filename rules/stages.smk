rule shard:
    """Run one stage on one shard of the images. It leaves a file per image and skips those that are current."""
    input:
        lambda wildcards: jobs.shard(**wildcards).inputs,
        checked=ancient(f"{DATASET}/cache/samples.parquet"),
    output:
        f"{DATASET}/cache/jobs/shards/{{stage}}/{{shard}}.npz",
    log:
        f"{LOGS}/stages/{{dataset}}/{{stage}}/{{shard}}.log",
    wildcard_constraints:
        stage=jobs.stage_pattern(pretrained=False),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(60),
    params:
        job=lambda wildcards: jobs.shard(**wildcards).settings,
    script:
        "../scripts/run_shard.py"


use rule shard as embed with:
    wildcard_constraints:
        stage=jobs.stage_pattern(pretrained=True),
    priority: 2
    resources:
        mem_mb=growing(3000),
        runtime=growing(240),
        gpu=jobs.gpus,


rule table:
    """Join a stage's shards into one table."""
    input:
        lambda wildcards: jobs.table(**wildcards).inputs,
    output:
        f"{DATASET}/{{kind}}/{{stage}}.parquet",
    log:
        f"{LOGS}/tables/{{dataset}}/{{kind}}/{{stage}}.log",
    wildcard_constraints:
        kind="features|preprocessed",
        stage="[^/]+",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.table(**wildcards).settings,
    script:
        "../scripts/gather_table.py"


rule image_file:
    """Make one image's picture or feature file, when it is asked for by name."""
    input:
        lambda wildcards: jobs.image_file(**wildcards).inputs,
    output:
        f"{DATASET}/{{kind}}/{{step}}/{{image}}.{{suffix}}",
    log:
        f"{LOGS}/image_file/{{dataset}}/{{kind}}/{{step}}/{{image}}.{{suffix}}.log",
    wildcard_constraints:
        kind="features|preprocessed",
        step="[^/]+",
        suffix="npz|png",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.image_file(**wildcards).settings,
    script:
        "../scripts/run_image.py"
