rule pages:
    """Write the report, which opens offline and can be zipped and sent."""
    input:
        datasets=inputs.comparison_pages,
        curves=inputs.curve_pages,
        studies=inputs.study_pages,
        subgroups=inputs.subgroup_table,
        reproduction=rules.reproduction.output.table,
        audit=rules.audit.output.table,
        tables=[paths.reproduction, paths.readings, paths.benchmark, paths.audit],
        weights=inputs.weights_in_use,
        texts=[HOME / "docs" / "studies" / f"{study}.md" for study in settings.studies],
        templates=sorted(Path(cervibench.report.__file__).parent.glob("templates/*")),
    output:
        index_page=paths.report,
    log:
        paths.log("report"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        paths=paths,
        coverage=declared.coverage,
        settings=shown_settings(settings),
        timed_logs=declared.timed_logs,
        home=lambda wildcards: str(HOME),
    script:
        "../scripts/write_report.py"


rule inspect:
    """Show one image through every stage, with its histograms and its predictions."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        fits=inputs.all_fits,
        pictures=inputs.inspected_stages,
    output:
        figure=paths.inspection,
    log:
        paths.log("inspect/{dataset}/{image}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        folder=declared.folder,
        stages=declared.inspected_stages,
        methods=declared.all_methods,
    script:
        "../scripts/inspect_image.py"
