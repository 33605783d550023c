# A job runs one stage on one shard of the images. It leaves a file per image, and skips those that are current.
# Of the samples table it depends only on its own `shard`, so a changed label computes nothing again.
NAMED_STEPS = ("denoised", "ahe", "coefficients", "registered")


rule preprocess:
    """Draw a step's picture of each image, such as the squares and channel mixes of the superposition paper."""
    input:
        samples=ancient(paths.samples),
        earlier_stages=inputs.earlier_stages,
        owner_of_template=ancient(inputs.owner_of_template),
    output:
        part=paths.shard,
    log:
        paths.log("stages/{dataset}/{stage}/{shard}"),
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: stage.kind == "preprocessing" and stage.step not in NAMED_STEPS),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(60),
    params:
        folder=declared.folder,
        stage=declared.stage,
        earlier=declared.earlier_stages,
        shard=declared.shard,
    script:
        "../scripts/run_stage.py"


# Symlet-4 wavelet denoising (glcm).
use rule preprocess as denoise with:
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: stage.step == "denoised"),


# Associated histogram equalisation (ridgelet).
use rule preprocess as ahe with:
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: stage.step == "ahe"),


# The finite ridgelet transform (ridgelet).
use rule preprocess as ridgelet_transform with:
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: stage.step == "coefficients"),


# Registration to the data set's reference image by FFT (anfis).
use rule preprocess as registration with:
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: stage.step == "registered"),


# The papers' segmentations by threshold and morphology.
use rule preprocess as segment with:
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: stage.kind == "segmentation"),


rule draw_picture:
    """Draw, on request, a picture that its stage does not keep."""
    input:
        samples=rules.samples.output.table,
        summary=rules.samples.output.summary,
        earlier_stages=makers.before_drawing,
    output:
        picture=paths.picture,
    log:
        paths.log("draw/{dataset}/{step}/{image}"),
    wildcard_constraints:
        step=this_run.steps_on_request(),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        folder=declared.folder,
        stages=declared.drawing_stages,
    script:
        "../scripts/draw_picture.py"
