"""The one exception that is addressed to users."""


class InputError(ValueError):
    """A file or setting is wrong. The message says which, and is shown without a traceback."""
