"""Fine-tuning's speed beside a plain float32 DataLoader loop: on the GPU if there is one, else briefly on the CPU."""

import tempfile
import time
from collections.abc import Callable

import numpy as np
import torch
from transformers import AutoModelForImageClassification

from cervibench.backbones.weights import locate, weights_folder
from cervibench.evaluate.resuming import start_from
from cervibench.models.finetune import FineTuned
from cervibench.store import read_picture, write_picture
from timing import picture

MODEL = locate("resnet50", "microsoft/resnet-50")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
IMAGES, EPOCHS = (120, 50) if DEVICE == "cuda" else (40, 1)


def plain(paths: list[str], epochs: int) -> None:
    network = AutoModelForImageClassification.from_pretrained(
        weights_folder(MODEL), num_labels=2, ignore_mismatched_sizes=True
    )
    optimizer = torch.optim.Adam(network.to(DEVICE).train().parameters(), 1e-4)
    data = [(torch.tensor(read_picture(path)).permute(2, 0, 1) / 255, n % 2) for n, path in enumerate(paths)]
    for _ in range(epochs):
        for pictures, labels in torch.utils.data.DataLoader(data, 40, shuffle=True):
            optimizer.zero_grad()
            loss = network(pictures.to(DEVICE), labels=labels.to(DEVICE)).loss
            loss.backward()
            optimizer.step()
    loss.item()  # waits for the device


def ours(paths: list[str], epochs: int) -> None:
    pictures = np.stack(list(map(read_picture, paths)))[:, None]
    FineTuned(epochs, bfloat16=DEVICE == "cuda", device=DEVICE).fit(pictures, np.arange(IMAGES) % 2, start_from(MODEL))


def rate(train: Callable[[list[str], int], None], paths: list[str]) -> float:
    train(paths, 1)
    start = time.perf_counter()
    train(paths, EPOCHS)
    return IMAGES * EPOCHS / (time.perf_counter() - start)


with tempfile.TemporaryDirectory() as folder:
    files = [f"{folder}/{number}.png" for number in range(IMAGES)]
    for number, file in enumerate(files):
        write_picture(file, np.dstack([picture(256, 256, True, number)] * 3))
    theirs = rate(plain, files)  # first, since ours changes cuDNN's settings for the process
    own = rate(ours, files)
    print(f"{DEVICE}: {own:.1f} images/s, {own / theirs:.1f}× the plain loop")
