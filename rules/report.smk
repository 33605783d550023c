rule pages:
    """Write the report, which opens offline and can be zipped and sent."""
    input:
        lambda wildcards: jobs.report(**wildcards).inputs,
    output:
        index=f"{RESULTS}/report/index.html",
        pages=directory(f"{RESULTS}/report/pages"),
    log:
        f"{LOGS}/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.report(**wildcards).settings,
    script:
        "../scripts/write_report.py"


rule inspect:
    """Show one image through every stage, with its histograms and its predictions."""
    input:
        lambda wildcards: jobs.inspect(**wildcards).inputs,
    output:
        f"{DATASET}/inspect/{{image}}.png",
    log:
        f"{LOGS}/inspect/{{dataset}}/{{image}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.inspect(**wildcards).settings,
    script:
        "../scripts/inspect_image.py"
