"""The starter's six types, read from the vocabularies that pinned, open packages ship."""

from collections.abc import Iterator

from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.records import NamedEntity
from mamba.dictionary.source import Vocabulary
from mamba.folders import cache_folder
from tools.starter.anatomy import cell_components, tissues
from tools.starter.chemicals import chemicals
from tools.starter.diseases import diseases
from tools.starter.drafts import settle
from tools.starter.genes import genes
from tools.starter.mesh import Mesh
from tools.starter.organisms import organisms
from tools.starter.pinned import Packages, Pin
from tools.starter.rivals import yield_to_other_types

_GATHERERS = (genes, chemicals, organisms, diseases, tissues, cell_components)


class PackagesOptions(Options, frozen=True):
    packages: dict[str, Pin]


def _read(source: Vocabulary, options: PackagesOptions) -> Iterator[NamedEntity]:
    source.info["sources"] = [
        {
            "name": vocabulary.name,
            "version": vocabulary.version,
            "licence": vocabulary.licence,
            "package": f"{package} {pin.version} ({pin.client})",
            "package_licence": pin.licence,
            "sha256": pin.sha256,
        }
        for package, pin in options.packages.items()
        for vocabulary in pin.vocabularies
    ]
    packages = Packages(options.packages, cache_folder() / "packages")
    mesh = Mesh(packages)
    drafts = {}
    for done, gather in enumerate(_GATHERERS, 1):
        of_type = gather(packages, mesh)
        drafts[of_type[0].type] = of_type
        source.workspace.reporter.progress("Reading packages", done, len(_GATHERERS))
    yield_to_other_types(drafts)
    for of_type in drafts.values():
        yield from settle(of_type)


PACKAGES = Reader(_read, PackagesOptions)
