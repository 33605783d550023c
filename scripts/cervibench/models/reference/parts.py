"""The names of what the reference method's classifier can fuse. Planning a run reads them, so NumPy stays out."""

VIEWS = ("whole", "focus")  # of a pretrained network's layers
MEASURES = ("shape", "texture")  # of what the segmenter finds
