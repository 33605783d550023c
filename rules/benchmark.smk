rule score:
    """Score every method on a data set, with intervals from a bootstrap over groups."""
    input:
        lambda wildcards: jobs.score(**wildcards).inputs,
    output:
        f"{DATASET}/cache/jobs/scores.parquet",
    log:
        f"{LOGS}/score/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(120),
    params:
        job=lambda wildcards: jobs.score(**wildcards).settings,
    script:
        "../scripts/score_dataset.py"


rule compare:
    """Make a data set's leaderboards, tests, curves and checks."""
    input:
        lambda wildcards: jobs.compare(**wildcards).inputs,
    output:
        report(
            directory(f"{DATASET}/comparison"),
            patterns=jobs.shown,
            caption="captions/comparison.rst",
            category="Benchmark",
            subcategory="{dataset}",
        ),
    log:
        f"{LOGS}/compare/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        job=lambda wildcards: jobs.compare(**wildcards).settings,
    script:
        "../scripts/compare_methods.py"


rule benchmark_table:
    """Join the data sets' scores."""
    input:
        lambda wildcards: jobs.benchmark(**wildcards).inputs,
    output:
        report(f"{RESULTS}/benchmark.csv", caption="captions/benchmark.rst", category="Summary"),
    log:
        f"{LOGS}/benchmark.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.benchmark(**wildcards).settings,
    script:
        "../scripts/write_benchmark.py"
