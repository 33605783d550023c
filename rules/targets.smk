rule check:
    input:
        expand([paths.contact_sheet, paths.folds], dataset=this_run.datasets),
        inputs.all_overlaps,


rule features:
    input:
        inputs.handcrafted_features,


rule embeddings:
    input:
        inputs.embeddings,


rule benchmark:
    input:
        paths.benchmark,
        inputs.subgroup_table,


rule learning_curve:
    input:
        inputs.learning_curves,


for study in all_studies():

    rule:
        name:
            study
        input:
            lambda wildcards, study=study: inputs.study_folders(study),
