"""Running a frozen network on the processor, where OpenVINO is quicker than PyTorch."""

import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import constants

from cervibench.arrays import Array
from cervibench.code_version import code_version
from cervibench.digest import digest
from cervibench.errors import DamagedFileError
from cervibench.specs import Weights
from cervibench.store import read_arrays, write_arrays

# On import OpenVINO reports its use to its makers, unless this module is missing.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino  # noqa: E402

TOLERANCE = 1e-3  # of an output's greatest value


class NotConvertibleError(Exception):
    pass


class InOpenVino:
    """For pictures of one shape. Each is run alone and on one thread, so no value depends on the others."""

    def __init__(self, weights: Weights, depths: int, shape: tuple[int, ...], threads: int) -> None:
        compiled = _compiled(_stored_graph(weights, depths, shape), weights.precision, threads)
        self._queue = openvino.AsyncInferQueue(compiled, threads)

    def __call__(self, pictures: Sequence[Array]) -> list[list[Array]]:
        outputs: dict[int, list[Array]] = {}

        def collect(request: Any, position: int) -> None:
            outputs[position] = [tensor.data.copy() for tensor in request.output_tensors]

        self._queue.set_callback(collect)
        for position, picture in enumerate(pictures):
            self._queue.start_async([picture[None]], position)
        self._queue.wait_all()
        return [outputs[position] for position in range(len(pictures))]


def _compiled(graph: dict[str, Array], precision: str, threads: int) -> Any:
    core = openvino.Core()
    model = core.read_model(graph["layers"].tobytes(), graph["weights"].tobytes())
    options = {
        "INFERENCE_PRECISION_HINT": "bf16" if precision == "bfloat16" else "f32",
        "INFERENCE_NUM_THREADS": threads,
        "NUM_STREAMS": threads,
        "ENABLE_CPU_PINNING": False,  # or all jobs would share the first core
    }
    return core.compile_model(model, "CPU", options)


def _stored_graph(weights: Weights, depths: int, shape: tuple[int, ...]) -> dict[str, Array]:
    """Kept beside the hub's cache, since loading PyTorch and converting take longer than fifty pictures."""
    name = digest(weights.checksum, weights.mean, weights.std, depths, shape)
    path, key = Path(constants.HF_ASSETS_CACHE, "cervibench", f"{name}.npz"), digest(code_version(__name__))
    with suppress(DamagedFileError):
        return read_arrays(path, key)

    graph = _converted(weights, depths, shape)
    with suppress(OSError):  # a compute node may not be able to write there
        write_arrays(path, graph, key)
    return graph


def _converted(weights: Weights, depths: int, shape: tuple[int, ...]) -> dict[str, Array]:
    """It is accepted only if it gives PyTorch's values."""
    import torch

    from cervibench.backbones.in_torch import embedder

    network = embedder(weights, depths)
    noise = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    example = torch.from_numpy(noise[None])
    with torch.no_grad(), network.for_one_size(), tempfile.TemporaryDirectory() as scratch:
        expected = [output.numpy() for output in network(example)]
        try:
            model = openvino.convert_model(torch.export.export(network, (example,)), input=[example.shape])
            openvino.save_model(model, f"{scratch}/model.xml", compress_to_fp16=False)
            layers, values = (np.fromfile(f"{scratch}/model.{suffix}", np.uint8) for suffix in ("xml", "bin"))
            graph = {"layers": layers, "weights": values}
            found = _compiled(graph, "float32", 1)([noise[None]]).to_tuple()
        except Exception as error:  # neither library's errors have a common base
            raise NotConvertibleError(error) from error

    if any(np.abs(one - other).max() > TOLERANCE * np.abs(other).max() for one, other in zip(found, expected)):
        raise NotConvertibleError("its values differ from PyTorch's")
    return graph
