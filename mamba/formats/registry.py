"""The formats by name. A format's module is imported when it is first used."""

from importlib import import_module
from types import ModuleType

from mamba.errors import InputError

# Each module has a function `read`, or a class `FormatWriter`, or both.
READ_FORMATS = (
    "text", "tsv", "csv", "jsonl", "pubtator", "bioc-xml", "bioc-json", "pubmed-xml", "medline",
    "jats", "html", "xlsx", "ris", "endnote", "endnote-xml", "wos", "refworks", "bibtex", "tei",
    "pdf", "zip", "tar",
)  # fmt: skip
WRITE_FORMATS = (
    "tsv", "csv", "jsonl", "pubtator", "bioc-xml", "bioc-json", "brat", "conll", "pubannotation",
    "xmi", "cas-json", "parquet", "html",
)  # fmt: skip


def reader_module(name: str) -> ModuleType:
    return _module(name, READ_FORMATS, "read")


def writer_module(name: str) -> ModuleType:
    return _module(name, WRITE_FORMATS, "write")


def _module(name: str, known: tuple[str, ...], verb: str) -> ModuleType:
    if name.lower() not in known:
        raise InputError(f"cannot {verb} the format {name!r}; choose from {', '.join(known)}")
    return import_module(f"mamba.formats.{name.lower().replace('-', '_')}")
