rule score:
    """Score every method on a data set, with intervals from a bootstrap over groups."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        fits=inputs.all_fits,
        external_fits=inputs.external_fits,
        overlaps=inputs.overlaps,
    output:
        scores=paths.scores,
    log:
        paths.log("score/{dataset}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(120),
    params:
        folder=declared.folder,
        methods=declared.all_methods,
        transfers=declared.transfers,
        resamples=settings.evaluation.resamples,
        seed=settings.seed,
        by_subgroup=False,
    script:
        "../scripts/score_dataset.py"


# The same within each subgroup, and at each site.
use rule score as score_subgroups with:
    output:
        scores=paths.subgroup_scores,
    log:
        paths.log("score_subgroups/{dataset}"),
    params:
        by_subgroup=True,


rule compare:
    """Make a data set's leaderboards, Friedman–Nemenyi tests, curves and checks."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        fits=inputs.all_fits,
        external_fits=inputs.external_fits,
        overlaps=inputs.overlaps,
        scores=rules.score.output.scores,
        subgroups=inputs.subgroup_scores,
        heat_maps=inputs.heat_maps,
    output:
        page=paths.comparison_page,
    log:
        paths.log("compare/{dataset}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        folder=declared.folder,
        methods=declared.all_methods,
        transfers=declared.transfers,
        descriptions=declared.descriptions,
        resamples=settings.evaluation.resamples,
        seed=settings.seed,
        anonymous=settings.anonymous_report,
    script:
        "../scripts/compare_methods.py"


rule benchmark_table:
    """Join the data sets' scores."""
    input:
        scores=inputs.all_scores,
    output:
        csv=report(paths.benchmark, caption="captions/benchmark.rst", category="Summary"),
    log:
        paths.log("benchmark"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../scripts/write_benchmark.py"


use rule benchmark_table as subgroup_table with:
    input:
        scores=inputs.all_subgroup_scores,
    output:
        csv=paths.subgroups,
    log:
        paths.log("subgroups"),
