"""Why something could not be stored or read back."""

from mamba.errors import MambaError


class StoreError(MambaError):
    """The disk is full or failing, or a file is not in a format that this release reads."""


class DiskFullError(StoreError):
    """It may succeed once there is room."""


class DamagedError(StoreError):
    """Stored bytes are not what was written."""


class NotFoundError(MambaError):
    """Nothing has that id: it never existed, was deleted, or expired."""


class QuotaError(MambaError):
    """A limit is reached: the client's own, or the one that all clients share."""

    def __init__(self, message: str, *, shared: bool) -> None:
        super().__init__(message)
        self.shared = shared
