"""The config of the document sources."""

import os
from typing import Annotated

from msgspec import Meta, Struct, field

from mamba.store.cache import CacheLimits

EFETCH_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi"


class NcbiSettings(Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = True
    url: str = field(default_factory=lambda: os.environ.get("MAMBA_EFETCH_URL") or EFETCH_URL)
    api_key: str = field(default_factory=lambda: os.environ.get("NCBI_API_KEY", ""))
    email: str = field(default_factory=lambda: os.environ.get("NCBI_EMAIL", ""))
    requests_per_second: Annotated[float, Meta(gt=0)] | None = None
    ids_per_request: Annotated[int, Meta(gt=0, le=200)] = 200


class Retries(Struct, frozen=True, forbid_unknown_fields=True):
    attempts: Annotated[int, Meta(gt=0, le=1000)] = 4
    retry_seconds: Annotated[float, Meta(gt=0, le=3600)] = 1

    def delay(self, failures: int, retry_after: str = "") -> float:
        """Doubles with each failure, and is at least what the other side asked for."""
        asked = float(retry_after) if retry_after.isdecimal() else 0
        longest = max(60, self.retry_seconds)
        return min(max(self.retry_seconds * 2.0 ** (failures - 1), asked), longest)


class SourceSettings(Struct, frozen=True, forbid_unknown_fields=True):
    ncbi: NcbiSettings = field(default_factory=NcbiSettings)
    cache: CacheLimits = field(default_factory=CacheLimits)
    downloads: Retries = field(default_factory=Retries)
