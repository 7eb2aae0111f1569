"""The errors whose message is written for the user."""


class MambaError(Exception):
    """A failure that one line explains. The command line prints it without a traceback."""


class InputError(MambaError, ValueError):
    """The caller's text, file or option is at fault. The server answers it with a 400."""
