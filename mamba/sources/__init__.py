"""Where documents come from by id: the local copy of PubMed, NCBI or a document server."""

from typing import TYPE_CHECKING

from mamba.exports import lazy_exports

if TYPE_CHECKING:
    from mamba.sources.document_server import DocumentServer
    from mamba.sources.fetch import Fetch
    from mamba.sources.ncbi import Pmc, PubMed
    from mamba.sources.records import Missing, Record
    from mamba.sources.revisions import current_numbers
    from mamba.sources.settings import SourceSettings

__all__ = [
    "DocumentServer",
    "Fetch",
    "Missing",
    "Pmc",
    "PubMed",
    "Record",
    "SourceSettings",
    "current_numbers",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "DocumentServer": ".document_server",
        "Fetch": ".fetch",
        "Pmc": ".ncbi",
        "PubMed": ".ncbi",
        "Missing": ".records",
        "Record": ".records",
        "current_numbers": ".revisions",
        "SourceSettings": ".settings",
    },
)
