"""What the benchmarks share: generated pictures, the time of a command or a job, and rows of ratios."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray


def picture(width: int, height: int, noisy: bool, seed: int = 0) -> NDArray[np.uint8]:
    """Blobs at two scales; a noisy one has sensor-like noise of 20 grey levels on top."""
    rng = np.random.default_rng(seed)
    field = np.full((height, width), 128, np.float32)
    for cells, strength in ((8, 40), (60, 12)):
        coarse = rng.normal(0, strength, (cells, cells)).astype(np.float32)
        field += cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    field += (20 if noisy else 1) * rng.standard_normal(field.shape, np.float32)
    return np.clip(field, 0, 255).astype(np.uint8)


def seconds(folder: Path, *command: object, **variables: str) -> float:
    """`variables` are added to the command's environment."""
    start = time.perf_counter()
    environment = os.environ | variables
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, env=environment)
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    return time.perf_counter() - start


def logged(folder: Path, jobs: str, what: str) -> list[float]:
    """The number after `what` in the log of each job that matches the pattern."""
    logs = (log.read_text() for log in folder.glob(f"results/logs/{jobs}.log"))
    return [float(found) for log in logs for found in re.findall(f"{what}(.*)", log)]


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
