"""Finding a pretrained network's files."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from cervibench.errors import InputError

FILES = ("config.json", "model.safetensors")


def weights_folder(model: str) -> Path:
    """`model` itself if it is a folder, else its copy in the hub's cache. Only a missing file is downloaded."""
    if Path(model).is_dir():
        return Path(model)
    try:
        cached = {name: try_to_load_from_cache(model, name) for name in FILES}
        paths = [path if isinstance(path, str) else hf_hub_download(model, name) for name, path in cached.items()]
    except Exception as error:  # the hub's errors have no common base
        raise InputError(
            f"the pretrained network {model} could not be downloaded ({error}). "
            f"The setting `backbones` can name a folder that holds {' and '.join(FILES)}."
        ) from error
    return Path(paths[0]).parent
