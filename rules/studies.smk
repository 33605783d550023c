rule as_published:
    """Run a paper's own protocol, flaws included."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        features=inputs.protocol_features,
        arrays=inputs.protocol_arrays,
        fits=inputs.protocol_fits,
        notes=ancient(paths.notes),
    output:
        predictions=paths.as_published,
    log:
        paths.log("as_published/{dataset}/{study}"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(120),
    params:
        folder=declared.folder,
        protocol=declared.study_protocol,
        task=declared.study_task,
        methods=declared.study_classifiers,
        settings=declared.study_settings,
        seed=settings.seed,
    script:
        "../scripts/run_as_published.py"


rule study:
    """Make a paper's tables and figures."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        fits=inputs.study_fits,
        as_published=rules.as_published.output.predictions,
        tables=inputs.study_tables,
        pictures=inputs.study_pictures,
        published=PUBLISHED,
    output:
        page=paths.study_page,
        findings=paths.findings,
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
        settings=declared.study_settings,
        own_data=declared.is_papers_own_data,
        resamples=settings.evaluation.resamples,
        anonymous=settings.anonymous_report,
        seed=settings.seed,
    script:
        "../scripts/study_outputs.py"


rule reproduction:
    """Set each published figure beside ours."""
    input:
        findings=inputs.findings,
        published=PUBLISHED,
    output:
        csv=report(paths.reproduction, caption="captions/reproduction.rst", category="Summary"),
        table=paths.reproduction_table,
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
