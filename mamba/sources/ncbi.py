"""PubMed and PubMed Central, through NCBI's efetch."""

import io
import re
from collections.abc import Collection, Sequence
from typing import ClassVar
from urllib.parse import urlencode

from mamba.budget import hold
from mamba.errors import InputError, LimitError
from mamba.sources.records import Record
from mamba.sources.settings import NcbiSettings
from mamba.sources.source import BadReplyError, DocumentSource, Query

_PMID = re.compile(r"(?:PMID:?\s*)?0*([1-9][0-9]{0,11})", re.IGNORECASE)
_PMC_ID = re.compile(r"(?:PMCID:?\s*)?(?:PMC)?0*([1-9][0-9]{0,11})", re.IGNORECASE)
# An error inside a result set. PMC's lower-case <error> is about one id, which is then absent.
_ERROR_ELEMENT = re.compile(rb"<ERROR[\s>]")


class Efetch(DocumentSource, frozen=True):
    database: ClassVar[str]
    format: ClassVar[str]
    batch_size: ClassVar[int]

    def address(self, ncbi: NcbiSettings) -> str:
        return ncbi.url

    def most_ids(self, ncbi: NcbiSettings) -> int:
        return min(self.batch_size, ncbi.ids_per_request)

    def query(self, ids: Sequence[str], ncbi: NcbiSettings) -> Query:
        fields = {
            "db": self.database,
            "id": ",".join(id.removeprefix("PMC") for id in ids),
            "retmode": "xml",
            "tool": "mamba-ner",
            "email": ncbi.email,
            "api_key": ncbi.api_key,
        }
        form = urlencode({name: value for name, value in fields.items() if value})
        return Query(form.encode(), "application/x-www-form-urlencoded")

    def parse(self, body: bytes, asked: Collection[str] = ()) -> list[Record]:
        from mamba import formats

        # NCBI's own words are not passed on: they can quote the API key.
        problem = BadReplyError("sent an error or a broken reply in place of documents")
        if not re.match(rb"\s*<", body) or _ERROR_ELEMENT.search(body):
            raise problem
        records = []
        try:
            for document in formats.read(io.BytesIO(body), self.format, on_error=_raise_limits):
                if not asked or document.id in asked:
                    records.append(Record.of(document))
                    hold("NCBI's documents", records[-1].memory)
        except LimitError:
            raise
        except InputError:
            raise problem from None
        return records


def _raise_limits(error: Exception) -> None:
    """Any other bad record is just absent."""
    if isinstance(error, LimitError):
        raise error


class PubMed(Efetch, frozen=True):
    database = "pubmed"
    format = "pubmed-xml"
    batch_size = 200

    def canonical(self, id: str) -> str | None:
        found = _PMID.fullmatch(id.strip())
        return found[1] if found else None


class Pmc(Efetch, frozen=True):
    database = "pmc"
    format = "jats"
    batch_size = 10

    def canonical(self, id: str) -> str | None:
        found = _PMC_ID.fullmatch(id.strip())
        return f"PMC{found[1]}" if found else None

    def from_cache(self, record: Record) -> Record:
        """The first release cached articles without their warning."""
        from mamba.formats.jats import NO_BODY

        has_body = any(section.name == "body" for section in record.sections)
        return record if has_body else record.with_warning(NO_BODY)
