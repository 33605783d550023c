rule explain_errors:
    """Make heat maps of a method's worst errors, for the report. The folds that tested them are fitted again."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        folds=rules.folds.output.folds,
        fits=inputs.explained_fits,
        features=inputs.explained_features,
        arrays=inputs.explained_arrays,
        start_weights=inputs.explained_start_weights,
        stage_weights=inputs.explained_stage_weights,
    output:
        maps=paths.heat_maps,
    log:
        paths.log("explain_errors/{dataset}/{method}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(360),
        gpu=declared.gpus,
    params:
        folder=declared.folder,
        method=declared.explained_method,
        stages=declared.explained_stages,
        device=settings.device,
        seed=settings.seed,
    script:
        "../scripts/explain.py"


# The same for any one image, on request.
use rule explain_errors as explain_image with:
    output:
        figure=paths.heat_map,
    log:
        paths.log("explain/{dataset}/{task}/{method}/{image}"),
