rule fetch:
    """Download and check a public data set, or generate phantoms."""
    output:
        fingerprint=paths.fetched,
    log:
        paths.log("fetch/{dataset}"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(120),
    params:
        source=declared.source,
        archive=declared.archive_state,
    script:
        "../scripts/fetch.py"


rule weights:
    """Download a pretrained network to the hub's cache, so that compute nodes need no network, and say which it is."""
    output:
        weights=paths.weights,
    log:
        paths.log("weights/{backbone}"),
    priority: 10  # the longest chain of jobs starts here
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        weights=declared.weights,
        files=declared.state_of_weights,
        own_normalisation=declared.own_normalisation,
        given_normalisation=declared.given_normalisation,
    script:
        "../scripts/fetch_weights.py"


checkpoint samples:
    """Check every file, decode each picture once, merge the groups that share a picture, and set the tasks."""
    input:
        downloads=inputs.downloads,
    output:
        table=paths.samples,
        summary=paths.summary,
        sheet=paths.sheet,
        account=paths.account,
    log:
        paths.log("samples/{dataset}"),
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(4000),
        runtime=growing(120),
    params:
        folder=declared.folder,
        source=declared.source,
        files=declared.state_of_own_files,
        longest_side=declared.longest_side,
        folds=settings.evaluation.folds,
        templates=declared.templates,
        exclude_unreadable=settings.exclude_unreadable,
    script:
        "../scripts/check_samples.py"


rule contact_sheet:
    """Show pictures of each label as they were read, with their masks and boxes."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
    output:
        figure=paths.contact_sheet,
    log:
        paths.log("contact_sheet/{dataset}"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        folder=declared.folder,
    script:
        "../scripts/draw_contact_sheet.py"
