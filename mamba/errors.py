"""The errors whose message is written for the user."""

__all__ = ["InputError", "LimitError", "MambaError", "UnavailableError"]


class MambaError(Exception):
    """A failure that one line explains. The command line prints it without a traceback."""


class InputError(MambaError, ValueError):
    """The caller's text, file or option is at fault. The server answers it with a 400."""


class LimitError(InputError):
    """The input is too large, or would become so. The server answers it with a 413."""


class UnavailableError(OSError):
    """A file that the work needs is being replaced. No input is to blame, and a later try may
    succeed. The server answers it with a 503, and a job waits."""
