rule as_published:
    """Run a paper's own protocol, flaws included."""
    input:
        lambda wildcards: jobs.as_published(**wildcards).inputs,
    output:
        f"{DATASET}/cache/jobs/as_published/{{study}}.npz",
    log:
        f"{LOGS}/as_published/{{dataset}}/{{study}}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(120),
    params:
        job=lambda wildcards: jobs.as_published(**wildcards).settings,
    script:
        "../scripts/run_as_published.py"


rule study:
    """Make a paper's tables and figures."""
    input:
        lambda wildcards: jobs.study(**wildcards).inputs,
    output:
        report(
            directory(f"{RESULTS}/studies/{{study}}/{{dataset}}"),
            patterns=jobs.shown,
            caption="captions/study.rst",
            category="Study: {study}",
            subcategory="{dataset}",
        ),
    log:
        f"{LOGS}/study/{{dataset}}/{{study}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.study(**wildcards).settings,
    script:
        "../scripts/study_outputs.py"


rule reproduction:
    """Set each published figure beside ours."""
    input:
        lambda wildcards: jobs.reproduction(**wildcards).inputs,
    output:
        report(f"{RESULTS}/reproduction.csv", caption="captions/reproduction.rst", category="Summary"),
    log:
        f"{LOGS}/reproduction.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.reproduction(**wildcards).settings,
    script:
        "../scripts/write_reproduction.py"


rule audit:
    """Check the papers' arithmetic, from their published figures alone."""
    input:
        lambda wildcards: jobs.audit(**wildcards).inputs,
    output:
        report(f"{RESULTS}/audit.csv", caption="captions/audit.rst", category="Summary"),
    log:
        f"{LOGS}/audit.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.audit(**wildcards).settings,
    script:
        "../scripts/write_audit.py"
