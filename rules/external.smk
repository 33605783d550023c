# Fitting on all of the data set `train`, and testing on `dataset`.


rule overlap:
    """Find the pictures and patients that both data sets have, and export the rest as the test set."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        training_samples=inputs.training_samples,
        training_summary=inputs.training_summary,
    output:
        overlap=paths.overlap,
        account=paths.overlap_account,
    log:
        paths.log("overlap/{dataset}/{train}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(120),
    params:
        folder=declared.folder,
        training_folder=declared.training_folder,
        same_patients=declared.same_patients,
        tasks=declared.transfer_tasks,
        marks=declared.transfer_marks,
    script:
        "../scripts/find_overlap.py"


rule external:
    """Fit a family of methods on one data set, and export their predictions for the other."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        training_samples=inputs.training_samples,
        training_summary=inputs.training_summary,
        overlap=rules.overlap.output.overlap,
        training_features=inputs.training_features,
        features=inputs.tested_features,
        arrays=inputs.entrant_arrays,
        weights=inputs.entrant_weights,
    output:
        predictions=paths.external_fit,
    log:
        paths.log("external/{dataset}/{train}/{family}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(360),
        gpu=declared.entrant_gpus,
    params:
        folder=declared.folder,
        training_folder=declared.training_folder,
        entrants=declared.entrants,
        imported=declared.state_of_imported_entrants,
        inner_folds=settings.evaluation.inner_folds,
        seed=settings.seed,
    script:
        "../scripts/fit_external.py"
