"""The reference method: a fusion of DINOv2's layers, and a learnt segmenter."""
