"""The reference method: a learnt segmenter, measurements of what it finds, and their fusion with DINOv2."""
