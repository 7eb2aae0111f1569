"""`python -m tools.starter` rewrites the shipped names and their attribution."""

import gc
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from mamba.dictionary.build import merged_records
from mamba.dictionary.names_file import write_names
from mamba.dictionary.readers import FORMATS
from mamba.errors import MambaError
from mamba.folders import shipped_dictionaries, starter_names

_PREAMBLE = """\
# Sources of the starter dictionary

`starter.names.xz` holds names and identifiers from the vocabularies below, which keep their own
licences. They have been selected, merged and respelled, so they are not the vocabularies' official
content and may be out of date. None of their makers endorses this project. MeSH and the NCBI data
are courtesy of the U.S. National Library of Medicine. The lists in `curation/` are model-labelled,
and under this project's licence.

`python -m tools.starter` writes this page from `starter.yaml`, which has the checksums.

| Vocabulary | Version | Licence | Taken from the package | Package's licence |
|---|---|---|---|---|
"""


def attribution(sources: Sequence[Mapping[str, Any]]) -> str:
    columns = ("name", "version", "licence", "package", "package_licence")
    packaged = (source for source in sources if "package" in source)
    return _PREAMBLE + "".join(f"| {' | '.join(s[key] for key in columns)} |\n" for s in packaged)


def rebuild() -> None:
    FORMATS["packages"] = "tools.starter:PACKAGES"
    with merged_records([shipped_dictionaries() / "starter.yaml"]) as (records, sources):
        write_names(starter_names(), records, sources)
    (shipped_dictionaries() / "ATTRIBUTION.md").write_text(attribution(sources), encoding="utf-8")
    print(f"Wrote {starter_names()} ({starter_names().stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    gc.disable()  # Millions of objects live to the end; sweeping them only costs time.
    try:
        rebuild()
    except MambaError as error:
        sys.exit(f"Error: {error}")
