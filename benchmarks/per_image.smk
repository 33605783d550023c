# The peer workflow: a job per image and feature set.
IMAGES = [f"{number:06}" for number in range(config["images"])]


rule all:
    input:
        expand("peer/{name}/{image}.npy", name=["spectra", "glcm", "ridgelet", "anfis"], image=IMAGES),


rule features:
    input:
        "images/{image}.jpg",
    output:
        "peer/{name}/{image}.npy",
    script:
        "peer_features.py"
