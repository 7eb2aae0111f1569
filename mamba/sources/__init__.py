"""Where documents come from by id: the local copy of PubMed, NCBI or a document server."""

from mamba.sources.document_server import DocumentServer
from mamba.sources.fetch import Fetch
from mamba.sources.ncbi import Pmc, PubMed
from mamba.sources.records import Missing, Record
from mamba.sources.settings import SourceSettings

__all__ = ["DocumentServer", "Fetch", "Missing", "Pmc", "PubMed", "Record", "SourceSettings"]
