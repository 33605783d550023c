"""Texture and shape features: plain functions from arrays to numbers."""

import lazy_loader

# The names are listed in __init__.pyi and imported on first use, so that a job loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
