"""The one HTTP client: which addresses it may reach, for how long, and how often."""

from mamba.outbound.client import HttpClient, Reply, ReplyStream, StreamedBody
from mamba.outbound.errors import RefusedError, TooLargeError, TransferError
from mamba.outbound.policy import AddressPolicy, host_of
from mamba.outbound.rate import RateLimiter

__all__ = [
    "AddressPolicy",
    "HttpClient",
    "RateLimiter",
    "RefusedError",
    "Reply",
    "ReplyStream",
    "StreamedBody",
    "TooLargeError",
    "TransferError",
    "host_of",
]
