"""ChEBI's classes and roles."""

from mamba.dictionary.readers.obo_syntax import stanzas
from tools.starter.pinned import Packages


class Chebi:
    """Every table is by a term's id."""

    def __init__(self, packages: Packages) -> None:
        self.names: dict[str, str] = {}
        self.is_a: dict[str, list[str]] = {}
        self.roles: dict[str, list[str]] = {}
        with packages.emboss("OBO/chebi.obo").open(encoding="latin-1") as lines:
            for term in stanzas(lines):
                key = term.first("id")
                self.names[key] = term.first("name")
                self.is_a[key] = [value.split()[0] for value in term.all("is_a")]
                pairs = (value.split() for value in term.all("relationship"))
                self.roles[key] = [pair[1] for pair in pairs if pair[0] == "has_role"]
