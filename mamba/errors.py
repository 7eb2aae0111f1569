"""The errors whose message is written for the user."""

__all__ = ["InputError", "LimitError", "MambaError"]


class MambaError(Exception):
    """A failure that one line explains. The command line prints it without a traceback."""


class InputError(MambaError, ValueError):
    """The caller's text, file or option is at fault. The server answers it with a 400."""


class LimitError(InputError):
    """The input is too large, or would become so. The server answers it with a 413."""
