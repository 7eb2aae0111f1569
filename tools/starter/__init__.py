"""The starter, from the vocabularies that pinned, open packages ship, and annotated corpora."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from mamba.dictionary.readers import Options
from mamba.dictionary.records import NamedEntity
from mamba.dictionary.source import Vocabulary
from mamba.folders import cache_folder
from tools.starter.anatomy import cell_components, tissues
from tools.starter.caching import cached
from tools.starter.cell_lines import cell_lines, guard_against
from tools.starter.chemicals import chemicals
from tools.starter.diseases import diseases
from tools.starter.drafts import CELL_LINE, FAMILY, Draft
from tools.starter.drug_classes import drug_classes
from tools.starter.families import divide_names, families
from tools.starter.genes import genes
from tools.starter.groundings import Entities, add_everyday_names, add_indra_groundings
from tools.starter.learning import learn
from tools.starter.micrornas import add_micrornas
from tools.starter.model_organisms import model_organism_genes
from tools.starter.organisms import organisms
from tools.starter.pinned import Packages, Pin
from tools.starter.rivals import yield_to_rivals
from tools.starter.settling import settle
from tools.starter.usage import Corpus, Usage, count_usage

_GATHERERS = (
    genes, model_organism_genes, chemicals, organisms, diseases, tissues, cell_components,
    families, drug_classes, cell_lines,
)  # fmt: skip


class PackagesOptions(Options, frozen=True):
    packages: dict[str, Pin]
    corpora: dict[str, Corpus]


def read_packages(
    gold: Path, source: Vocabulary, options: PackagesOptions
) -> Iterator[NamedEntity]:
    """`gold` is the folder of the corpora."""
    source.info["sources"] = [
        {
            "name": vocabulary.name,
            "version": vocabulary.version,
            "licence": vocabulary.licence,
            "package": f"{package} {pin.version} ({pin.client})",
            "package_licence": pin.licence,
            "sha256": pin.sha256,
        }
        | ({"notice": vocabulary.notice} if vocabulary.notice else {})
        for package, pin in options.packages.items()
        for vocabulary in pin.vocabularies
    ] + [{"name": corpus.name, "licence": corpus.licence} for corpus in options.corpora.values()]
    usage = count_usage(gold, options.corpora)
    packages = Packages(options.packages, cache_folder() / "packages")
    for of_type in gather(packages, usage).values():
        yield from settle(of_type)


def gather(packages: Packages, usage: Mapping[str, Mapping[str, Usage]]) -> dict[str, list[Draft]]:
    """The drafts by type: each vocabulary's names, and then what is known of their use."""
    drafts: dict[str, list[Draft]] = {}
    for gatherer in _GATHERERS:
        found = cached(gatherer, packages)
        drafts.setdefault(found[0].type, []).extend(found)
    add_micrornas(packages, drafts["GENE"])
    entities = Entities(chain.from_iterable(drafts.values()))
    add_indra_groundings(packages, entities)
    divide_names(packages, drafts[FAMILY], drafts["GENE"])
    yield_to_rivals(drafts)
    learn(entities, usage)
    add_everyday_names(entities)
    guard_against(drafts[CELL_LINE], [d for d in entities.drafts if d.type != CELL_LINE])
    return drafts
