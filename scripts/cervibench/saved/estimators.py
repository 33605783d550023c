"""An estimator as bytes: in skops's format, which runs no code on loading, wherever that can hold it."""

import io
from contextlib import suppress
from typing import Any

import skops.io

from cervibench.errors import InputError

SKOPS, PICKLE = "estimator.skops", "estimator.pickle"


def dumped(estimator: Any, own: bool) -> tuple[str, bytes]:
    """The member's name and content. A user's estimator that holds a torch module, say, has to be pickled."""
    if not own:
        return SKOPS, skops.io.dumps(estimator)
    with suppress(Exception):  # skops fails in many ways, and some only on loading
        content = skops.io.dumps(estimator)
        types = skops.io.get_untrusted_types(data=content)
        if not any(name.startswith("torch.") for name in types):
            skops.io.loads(content, trusted=types)
            return SKOPS, content

    import torch

    buffer = io.BytesIO()
    try:
        torch.save(estimator, buffer)
    except Exception as error:  # a user's objects may refuse in any way
        raise InputError(f"this estimator cannot be saved, since it cannot be pickled ({error})") from error
    return PICKLE, buffer.getvalue()


def unpickled(content: bytes) -> Any:
    """This runs whatever the file says. Tensors from a GPU come to the processor."""
    import torch

    return torch.load(io.BytesIO(content), map_location="cpu", weights_only=False)
