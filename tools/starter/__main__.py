"""`python -m tools.starter GOLD_FOLDER` rewrites the shipped names and their attribution."""

import argparse
import gc
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mamba.dictionary.build import merged_records
from mamba.dictionary.names_file import write_names
from mamba.dictionary.readers import FORMATS, Reader
from mamba.errors import MambaError
from mamba.folders import shipped_dictionaries, starter_names
from tools.starter import PackagesOptions, read_packages

_PREAMBLE = """\
# Sources of the starter dictionary

`starter.names.xz` and `starter.relations.xz` hold names, identifiers and relations from the
vocabularies below, which keep their own licences. They have been selected, merged and respelled,
so they are not the vocabularies' official content and may be out of date. None of their makers
endorses this project. MeSH and the NCBI data are courtesy of the U.S. National Library of
Medicine. The lists in `curation/` are model-labelled, and under this project's licence.

`python -m tools.starter` writes this page from `starter.yaml`, which has the checksums.

| Vocabulary | Version | Licence | Taken from the package | Package's licence |
|---|---|---|---|---|
"""
_CORPORA = """\
Priors, some names and the weights in `starter.model.xz` are learned from the annotations of these
corpora. The model's classes of words are counted in their texts and in 18,298 PubMed abstracts.
None of the text is kept.

| Corpus | Licence stated at its origin |
|---|---|"""


def attribution(sources: Sequence[Mapping[str, Any]]) -> str:
    columns = ("name", "version", "licence", "package", "package_licence")
    lines = [f"| {' | '.join(s[key] for key in columns)} |" for s in sources if "package" in s]
    lines += ["", *(f"{source['notice']}\n" for source in sources if "notice" in source), _CORPORA]
    lines += [f"| {s['name']} | {s['licence']} |" for s in sources if "package" not in s]
    return _PREAMBLE + "\n".join(lines) + "\n"


def rebuild(gold: Path) -> None:
    FORMATS["packages"] = Reader(partial(read_packages, gold), PackagesOptions)
    with merged_records([shipped_dictionaries() / "starter.yaml"]) as (records, sources):
        write_names(starter_names(), records, sources)
    (shipped_dictionaries() / "ATTRIBUTION.md").write_text(attribution(sources), encoding="utf-8")
    print(f"Wrote {starter_names()} ({starter_names().stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tools.starter", description=__doc__)
    parser.add_argument("gold", type=Path, help="the folder of the corpora that starter.yaml names")
    arguments = parser.parse_args()
    gc.disable()  # Millions of objects live to the end; sweeping them only costs time.
    try:
        rebuild(arguments.gold)
    except MambaError as error:
        sys.exit(f"Error: {error}")
