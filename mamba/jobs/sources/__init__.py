"""Getting documents by id: from the local copy of PubMed, the cache, NCBI or a document server."""

from mamba.jobs.sources.document_server import DocumentServer
from mamba.jobs.sources.fetch import Fetch
from mamba.jobs.sources.ncbi import Pmc, PubMed
from mamba.jobs.sources.records import Missing, Record
from mamba.jobs.sources.service import DocumentSources, fetch_pubmed
from mamba.jobs.sources.settings import SourceSettings

__all__ = [
    "DocumentServer",
    "DocumentSources",
    "Fetch",
    "Missing",
    "Pmc",
    "PubMed",
    "Record",
    "SourceSettings",
    "fetch_pubmed",
]
