"""Why a transfer failed. Messages name the host alone, as the rest of a URL may hold a key."""

from mamba.errors import InputError, MambaError


class RefusedError(InputError):
    """The URL is malformed or the policy forbids it, so trying again is useless."""


class TransferError(MambaError):
    """The other side could not be reached, was too slow, or broke off."""


class TooLargeError(TransferError):
    """The reply passed the size limit."""
