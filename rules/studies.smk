rule as_published:
    """Run a paper's own protocol, flaws included, as the reading closest to its text has it."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        folds=rules.folds.output.folds,
        features=inputs.protocol_features,
        arrays=inputs.protocol_arrays,
        weights=inputs.protocol_weights,
        fits=inputs.protocol_fits,
        notes=ancient(paths.notes),
    output:
        measured=paths.measured,
        predictions=paths.as_published,
        curves=paths.curves,
    log:
        paths.log("as_published/{dataset}/{study}"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(360),
        gpu=declared.reading_gpus,
    params:
        folder=declared.folder,
        protocol=declared.study_protocol,
        task=declared.study_task,
        methods=declared.reading_methods,
        settings=declared.reading_settings,
        seed=settings.seed,
    script:
        "../scripts/run_as_published.py"


# The same protocol under another reading. Only its figures are kept.
use rule as_published as reading with:
    output:
        measured=paths.measured_reading,
    log:
        paths.log("reading/{dataset}/{study}/{reading}"),
    priority: 0


rule study:
    """Make a paper's tables and figures."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        fits=inputs.study_fits,
        as_published=rules.as_published.output.predictions,
        measured=rules.as_published.output.measured,
        curves=rules.as_published.output.curves,
        other_readings=inputs.other_readings,
        tables=inputs.study_tables,
        pictures=inputs.study_pictures,
        published=PUBLISHED,
    output:
        page=paths.study_page,
        findings=paths.findings,
        readings=paths.study_readings,
    log:
        paths.log("study/{dataset}/{study}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        folder=declared.folder,
        outputs=declared.study_outputs,
        task=declared.study_task,
        methods=declared.study_methods_and_controls,
        stages=declared.shown_stages,
        settings=declared.study_settings,
        readings=declared.reading_titles,
        key_figures=declared.key_figures,
        origin=declared.origin,
        description=declared.description,
        resamples=settings.evaluation.resamples,
        anonymous=settings.anonymous_report,
        seed=settings.seed,
    script:
        "../scripts/study_outputs.py"


rule reproduction:
    """Set each published figure beside ours, and beside every reading."""
    input:
        findings=inputs.findings,
        readings=inputs.readings,
        published=PUBLISHED,
    output:
        csv=report(paths.reproduction, caption="captions/reproduction.rst", category="Summary"),
        table=paths.reproduction_table,
        readings=report(paths.readings, caption="captions/readings.rst", category="Summary"),
    log:
        paths.log("reproduction"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        coverage=declared.coverage,
    script:
        "../scripts/write_reproduction.py"


rule audit:
    """Check the papers' arithmetic, from their published figures alone."""
    input:
        published=PUBLISHED,
    output:
        csv=report(paths.audit, caption="captions/audit.rst", category="Summary"),
        table=paths.audit_table,
    log:
        paths.log("audit"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        auditors=declared.auditors,
    script:
        "../scripts/write_audit.py"
