rule folds:
    """Draw the folds that every method shares, and export each task's."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
    output:
        folds=paths.folds,
    log:
        paths.log("folds/{dataset}"),
    priority: 10
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        folder=declared.folder,
        folds=settings.evaluation.folds,
        repeats=settings.evaluation.repeats,
        comparison_repeats=settings.evaluation.comparison_repeats,
        may_lack_classes=declared.tests_another,
        seed=settings.seed,
    script:
        "../scripts/draw_folds.py"


rule notes:
    """Put what limits a data set's figures beside each folder of its predictions."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
    output:
        marks=paths.notes,
    log:
        paths.log("notes/{dataset}"),
    priority: 10
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        folder=declared.folder,
        trials=declared.trials,
    script:
        "../scripts/write_notes.py"


rule fit:
    """Fit a family of methods on every task, protocol and fold, and export their predictions."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        folds=rules.folds.output.folds,
        features=inputs.family_features,
        arrays=inputs.family_arrays,
        weights=inputs.family_weights,
        notes=ancient(paths.notes),
    output:
        predictions=paths.fit,
    log:
        paths.log("fit/{dataset}/{family}"),
    priority: lambda wildcards: 3 if wildcards.family == "reference" else 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(360),
        gpu=declared.family_gpus,
    params:
        folder=declared.folder,
        methods=declared.family_methods,
        imported=declared.state_of_imported,
        inner_folds=settings.evaluation.inner_folds,
        seed=settings.seed,
    script:
        "../scripts/fit_family.py"


rule model:
    """Fit one method on all the data and save it for `cervibench predict`."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        features=inputs.model_features,
        arrays=inputs.model_arrays,
        start_weights=inputs.model_start_weights,
        stage_weights=inputs.model_stage_weights,
    output:
        model=paths.model,
    log:
        paths.log("model/{dataset}/{task}/{method}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(120),
        gpu=declared.model_gpus,
    params:
        folder=declared.folder,
        method=declared.model_method,
        stages=declared.model_stages,
        longest_side=declared.longest_side,
        inner_folds=settings.evaluation.inner_folds,
        seed=settings.seed,
    script:
        "../scripts/save_model.py"


rule fit_learning_curve:
    """Fit the chosen methods on growing shares of each training fold, and draw their scores."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        folds=rules.folds.output.folds,
        features=inputs.curve_features,
        arrays=inputs.curve_arrays,
        weights=inputs.curve_weights,
    output:
        page=paths.learning_curve_page,
    log:
        paths.log("learning_curve/{dataset}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(720),
        gpu=declared.curve_gpus,
    params:
        folder=declared.folder,
        methods=declared.curve_methods,
        description=declared.description,
        shares=settings.learning_curve.shares,
        resamples=settings.evaluation.resamples,
        seed=settings.seed,
    script:
        "../scripts/fit_learning_curve.py"
