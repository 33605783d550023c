# A handcrafted feature set, or a user's.
use rule preprocess as extract_features with:
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: stage.kind == "features"),


rule embed:
    """Take a frozen pretrained network's features of each image of a shard."""
    input:
        samples=ancient(paths.samples),
        earlier_stages=inputs.earlier_stages,
        weights=inputs.stage_weights,
    output:
        part=paths.shard,
    log:
        paths.log("stages/{dataset}/{stage}/{shard}"),
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: stage.kind == "embedding"),
    priority: 2
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(240),
        gpu=declared.gpus,
    params:
        folder=declared.folder,
        stage=declared.stage,
        earlier=declared.earlier_stages,
        shard=declared.shard,
        device=settings.device,
    script:
        "../scripts/embed.py"


rule feature_table:
    """Join a stage's shards into one table."""
    input:
        first_shard=inputs.first_shard,
        other_shards=inputs.other_shards,
    output:
        table=paths.feature_table,
    log:
        paths.log("tables/{dataset}/{stage}"),
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: not stage.pictures),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    script:
        "../scripts/gather_table.py"


# A segmentation's measurements, or the motion that registration found.
use rule feature_table as measurement_table with:
    output:
        table=paths.measurement_table,
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: stage.pictures),


rule clinical_table:
    """Show the clinical columns as the numbers that methods get, before any gap is filled."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
    output:
        table=paths.clinical_table,
    log:
        paths.log("tables/{dataset}/clinical"),
    wildcard_constraints:
        dataset="|".join(this_run.with_clinical) or "(?!)",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        folder=declared.folder,
    script:
        "../scripts/write_clinical.py"
