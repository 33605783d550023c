rule features:
    input:
        lambda wildcards: jobs.feature_tables(pretrained=False),


rule embeddings:
    input:
        lambda wildcards: jobs.feature_tables(pretrained=True),


rule benchmark:
    input:
        f"{RESULTS}/benchmark.csv",


for study in STUDIES:

    rule:
        name:
            study
        input:
            lambda wildcards, study=study: jobs.study_folders(study, required=True),
