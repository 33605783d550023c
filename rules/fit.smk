rule folds:
    """Draw the folds that every method shares."""
    input:
        lambda wildcards: jobs.folds(**wildcards).inputs,
    output:
        f"{DATASET}/cache/jobs/folds.npz",
    log:
        f"{LOGS}/folds/{{dataset}}.log",
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.folds(**wildcards).settings,
    script:
        "../scripts/draw_folds.py"


rule fit:
    """Fit a family of methods on every task, protocol and fold."""
    input:
        lambda wildcards: jobs.fit(**wildcards).inputs,
    output:
        f"{DATASET}/cache/jobs/fits/{{family}}.npz",
    log:
        f"{LOGS}/fit/{{dataset}}/{{family}}.log",
    priority: lambda wildcards: 3 if wildcards.family == "reference" else 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(360),
        gpu=lambda wildcards: jobs.fit(**wildcards).gpus,
    params:
        job=lambda wildcards: jobs.fit(**wildcards).settings,
    script:
        "../scripts/fit_family.py"


rule prediction_file:
    """Write one method's predictions, when they are asked for by name."""
    input:
        lambda wildcards: jobs.prediction_file(**wildcards).inputs,
    output:
        f"{DATASET}/predictions/{{task}}/{{protocol}}/{{method}}.csv",
    log:
        f"{LOGS}/prediction_file/{{dataset}}/{{task}}/{{protocol}}/{{method}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        job=lambda wildcards: jobs.prediction_file(**wildcards).settings,
    script:
        "../scripts/export_predictions.py"


rule model:
    """Fit one method on all the data and save it for `cervibench predict`."""
    input:
        lambda wildcards: jobs.model(**wildcards).inputs,
    output:
        f"{DATASET}/models/{{task}}/{{method}}.cervibench",
    log:
        f"{LOGS}/model/{{dataset}}/{{task}}/{{method}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(120),
        gpu=lambda wildcards: jobs.model(**wildcards).gpus,
    params:
        job=lambda wildcards: jobs.model(**wildcards).settings,
    script:
        "../scripts/save_model.py"
