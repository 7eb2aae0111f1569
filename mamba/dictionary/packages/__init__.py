"""The starter's six types, read from the vocabularies that pinned, open packages ship."""

from collections.abc import Iterator

from mamba.dictionary.cache import cache_folder
from mamba.dictionary.packages.anatomy import cell_components, tissues
from mamba.dictionary.packages.chemicals import chemicals
from mamba.dictionary.packages.diseases import diseases
from mamba.dictionary.packages.drafts import settle
from mamba.dictionary.packages.genes import genes
from mamba.dictionary.packages.mesh import Mesh
from mamba.dictionary.packages.organisms import organisms
from mamba.dictionary.packages.pinned import Packages, Pin
from mamba.dictionary.packages.rivals import yield_to_other_types
from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.records import Concept
from mamba.dictionary.source import Source

_GATHERERS = (genes, chemicals, organisms, diseases, tissues, cell_components)


class PackagesOptions(Options, frozen=True):
    packages: dict[str, Pin]


def _read(source: Source, options: PackagesOptions) -> Iterator[Concept]:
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
