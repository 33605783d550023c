"""Reproduce five cervical-image papers and score their methods with patients kept apart."""

import lazy_loader

# The names are listed in __init__.pyi and imported on first use, so that a job loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
