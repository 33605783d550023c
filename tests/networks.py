"""Tiny networks of well-known designs, and a mark that gives a label away."""

import cv2
import pytest
import torch
import transformers

GPU = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))
TRANSFORMER = {"hidden_size": 16, "num_hidden_layers": 4, "num_attention_heads": 2, "image_size": 32}
DESIGNS = {
    "resnet": {"embedding_size": 8, "hidden_sizes": [16, 32], "depths": [1, 1]},
    "convnext": {"hidden_sizes": [8, 16], "depths": [1, 1], "num_stages": 2},
    "vit": TRANSFORMER | {"patch_size": 16, "intermediate_size": 16},
    "deit": TRANSFORMER | {"patch_size": 8, "intermediate_size": 16},
    "dinov2_with_registers": TRANSFORMER | {"patch_size": 8, "num_register_tokens": 3},
    "clip_vision_model": TRANSFORMER | {"patch_size": 16, "intermediate_size": 16},
    "siglip_vision_model": TRANSFORMER | {"patch_size": 16, "intermediate_size": 16},
    "swin": {"embed_dim": 8, "depths": [1, 1], "num_heads": [1, 2], "window_size": 2, "image_size": 32},
    "vit_mae": TRANSFORMER | {"patch_size": 16, "intermediate_size": 16},
    "bert": {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 10},
}
torch.set_num_threads(1)


def save_tiny(folder, design="resnet", seed=0):
    torch.manual_seed(seed)
    network = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(design, **DESIGNS[design]))
    network.save_pretrained(folder)
    return network.eval()


def with_arrow(rgb, row, column):
    """Within that cell of an 8×8 grid."""
    height, width = (length / 8 for length in rgb.shape[:2])
    tail, tip = ((round((column + at) * width), round((row + at) * height)) for at in (0.25, 0.7))
    return cv2.arrowedLine(rgb.copy(), tail, tip, (0, 255, 0), max(1, round(min(height, width) / 5)), tipLength=0.5)
