rule manuscript:
    """Write tables, figures, the methods and results paragraphs, and a reporting checklist."""
    input:
        samples=expand(paths.samples, dataset=this_run.datasets),
        summaries=expand(paths.summary, dataset=this_run.datasets),
        fits=for_each_dataset.files(inputs.all_fits),
        external_fits=for_each_dataset.files(inputs.external_fits),
        overlaps=for_each_dataset.files(inputs.overlaps),
        scores=inputs.manuscript_scores,
        subgroups=inputs.all_subgroup_scores,
        studies=inputs.study_pages,
        reproduction=rules.reproduction.output.table,
        weights=inputs.weights_in_use,
    output:
        # Not the documents themselves, which Snakemake would delete with any changes that an author has made.
        contents=paths.manuscript,
    log:
        paths.log("manuscript"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        paths=paths,
        descriptions=declared.descriptions,
        methods=for_each_dataset.values(declared.all_methods),
        transfers=for_each_dataset.values(declared.transfers),
        coverage=declared.coverage,
        chosen=tuple(settings.manuscript.methods.items()),
        names=settings.manuscript.names,
        citations=declared.citations,
        evaluation=settings.evaluation,
        longest_side=settings.longest_side,
        anonymous=settings.anonymous_report,
        seed=settings.seed,
    script:
        "../scripts/write_manuscript.py"
