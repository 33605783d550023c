"""Write the folder `clinic`: generated cells, and a sheet as a hospital might export it."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from cervibench.datasets import phantoms

PATIENTS = 60
HISTOLOGY = {"mild": "CIN1", "moderate": "CIN2", "severe": "CIN3"}

folder = Path("clinic")
folder.mkdir()
phantoms.generate(folder, "cytology", PATIENTS, 2, seed=0)
rows = pd.read_csv(folder / "samples.csv")
shutil.rmtree(folder / "masks")
(folder / "samples.csv").unlink()

rng, patient = np.random.default_rng(0), rows["patient"].factorize()[0]
sheet = {
    "Photo": rows["image"],
    "Histology": rows["label"].map(HISTOLOGY),
    "Patient ID": rows["patient"],
    "Age": rng.integers(22, 65, PATIENTS)[patient],
    "HPV": rng.choice(["pos", "neg"], PATIENTS)[patient],
    "Clinic": rng.choice(["North", "South"], PATIENTS)[patient],
}
pd.DataFrame(sheet).to_csv(folder / "sheet.csv", sep=";", index=False)
