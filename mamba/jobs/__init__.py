"""Tagging many documents in the background. docs/jobs.md shows how a plugin adds a kind of job."""

from typing import TYPE_CHECKING

from mamba.exports import lazy_exports

if TYPE_CHECKING:
    from mamba.jobs.http_errors import as_http_errors
    from mamba.jobs.order import AnySource, Callback, Order
    from mamba.jobs.output import Output, Rejection
    from mamba.jobs.runner import JobRunner
    from mamba.jobs.settings import CallbackSettings, JobSettings, OutboundSettings
    from mamba.jobs.sources import DocumentSources

__all__ = [
    "AnySource",
    "Callback",
    "CallbackSettings",
    "DocumentSources",
    "JobRunner",
    "JobSettings",
    "Order",
    "OutboundSettings",
    "Output",
    "Rejection",
    "as_http_errors",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "as_http_errors": ".http_errors",
        "AnySource": ".order",
        "Callback": ".order",
        "Order": ".order",
        "Output": ".output",
        "Rejection": ".output",
        "JobRunner": ".runner",
        "CallbackSettings": ".settings",
        "JobSettings": ".settings",
        "OutboundSettings": ".settings",
        "DocumentSources": ".sources",
    },
)
