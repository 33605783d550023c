# A job may write more files than its rule can name: one for each image, method or figure. The rules here let such a
# file be asked for. They write and delete nothing, and only lead to the job that does.

FIGURES_AND_TABLES = ["{name}.png", "{name}.csv"]


rule picture_file:
    input:
        ancient(makers.of_picture),
    output:
        paths.picture,
    wildcard_constraints:
        step=f"(?!(?:{this_run.steps_on_request()})/)[^/]+",


rule feature_file:
    input:
        ancient(makers.of_features),
    output:
        paths.features,
    wildcard_constraints:
        stage=this_run.stage_names(lambda stage: not stage.pictures),


rule folds_file:
    input:
        ancient(makers.of_folds),
    output:
        paths.exported_folds,


rule predictions_file:
    input:
        ancient(makers.of_predictions),
    output:
        paths.predictions,


rule note_file:
    input:
        ancient(makers.of_note),
    output:
        paths.note,


rule learning_curve_file:
    input:
        ancient(makers.of_learning_curve),
    output:
        paths.learning_curve,


rule study_file:
    input:
        ancient(paths.study_page),
    output:
        paths.study_file,


rule study_folder:
    input:
        ancient(paths.study_page),
    output:
        report(
            directory(paths.study),
            patterns=FIGURES_AND_TABLES,
            caption="captions/study.rst",
            category="Study: {study}",
            subcategory="{dataset}",
        ),


rule comparison_file:
    input:
        ancient(paths.comparison_page),
    output:
        paths.comparison_file,


rule comparison_folder:
    input:
        ancient(paths.comparison_page),
    output:
        report(
            directory(paths.comparison),
            patterns=FIGURES_AND_TABLES,
            caption="captions/comparison.rst",
            category="Benchmark",
            subcategory="{dataset}",
        ),


rule report_file:
    input:
        ancient(paths.report),
    output:
        paths.report_file,


rule manuscript_document:
    input:
        ancient(paths.manuscript),
    output:
        paths.manuscript_document,
    wildcard_constraints:
        document=r"tables\.(tex|docx)|(methods|checklist|captions)\.md",


rule manuscript_figure:
    input:
        ancient(paths.manuscript),
    output:
        paths.manuscript_figure,
