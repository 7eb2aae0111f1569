"""NCBI's, HGNC's, STRING's, PubChem's and CTD's files: real and invented."""

import lzma
import tarfile
import zipfile
from itertools import islice

import pytest

from mamba.dictionary.records import Name
from mamba.errors import InputError
from mamba.tagger import NameRule
from tests.dictionary.building import Recorder, entities_of, source, texts, write
from tests.shared_data import shared


@pytest.fixture
def start_of(tmp_path):
    def copy(name, lines=3000):
        with lzma.open(shared(f"data/vocab/{name}.xz"), "rt", encoding="utf-8") as stream:
            return write(tmp_path / name, "".join(islice(stream, lines)))

    return copy


@pytest.mark.parametrize(
    ("file", "identifier", "kind", "name", "synonym", "xref", "organism"),
    [
        ("Homo_sapiens.gene_info", "NCBIGene:1", "GENE", "A1BG", "HYST2477", "HGNC:5", 9606),
        ("hgnc_complete_set.txt", "HGNC:24086", "GENE", "A1CF", "ACF65", "NCBIGene:29974", 9606),
        ("hgnc_custom.tsv", "HGNC:24086", "GENE", "A1CF", "ACF65", "NCBIGene:29974", 9606),
        (
            "9606.protein.info.v12.0.txt",
            "STRING:9606.ENSP00000000233",
            *("GENE", "ARF5", "ADP-ribosylation factor 5", None, 9606),
        ),
        (
            "4932.protein.aliases.v12.0.txt",
            "STRING:4932.Q0045",
            *("GENE", "COX1", "Cytochrome c oxidase subunit 1", "NCBIGene:854598", 4932),
        ),
        (
            "CTD_diseases.tsv",
            "MESH:C579849",
            *("DISEASE", "15q24 Microdeletion", "15q24 Deletion", "DOID:0060395", 0),
        ),
        (
            "pubchem_cid_synonyms.tsv",
            "CID:4",
            *("CHEMICAL", "1-amino-2-propanol", "monoisopropanolamine", None, 0),
        ),
        ("ncbi_names_2013.dmp", "NCBITaxon:2", "ORGANISM", "Bacteria", "eubacteria", None, 2),
        ("ncbi_names_2024.dmp", "NCBITaxon:2", "ORGANISM", "Bacteria", "bacteria", None, 2),
    ],
)
def test_a_real_file(start_of, file, identifier, kind, name, synonym, xref, organism):
    reporter = Recorder()
    entity = entities_of(start_of(file), reporter=reporter)[identifier]
    assert (entity.type, entity.name, entity.organism) == (kind, name, organism)
    assert {name, synonym} <= set(texts(entity))
    assert xref is None or xref in entity.xrefs
    assert reporter.warnings == []


def test_gene_info_filters_and_placeholders(start_of):
    path = start_of("Homo_sapiens.gene_info")
    entities = entities_of(source(path, gene_types=["pseudo"], taxa=[9606]))
    assert "NCBIGene:3" in entities and "NCBIGene:1" not in entities
    assert not any("-" in texts(entity) for entity in entities.values())
    assert entities_of(source(path, taxa=[10090])) == {}


def test_a_genes_alias_is_weaker_than_its_symbol(start_of):
    names = entities_of(start_of("Homo_sapiens.gene_info", 5))["NCBIGene:1"].names
    assert {Name("A1BG", prior=12), Name("GAB", NameRule.FALLBACK, prior=1)} <= set(names)


def test_hgnc_leaves_out_withdrawn_genes(tmp_path):
    rows = "HGNC:1\tOLD1\tEntry Withdrawn\nHGNC:2\tNEW1\tApproved\n"
    assert list(entities_of(write(tmp_path / "g", "hgnc_id\tsymbol\tstatus\n" + rows))) == [
        "HGNC:2"
    ]


def test_hgnc_and_gene_info_are_one_entity_a_gene(start_of):
    entities = entities_of(start_of("Homo_sapiens.gene_info"), start_of("hgnc_custom.tsv"))
    assert "HGNC:5" not in entities
    assert {"HGNC:5", "UniProt:P04217"} <= set(entities["NCBIGene:1"].xrefs)


def test_string_leaves_out_accession_numbers(start_of):
    names = texts(entities_of(start_of("4932.protein.aliases.v12.0.txt"))["STRING:4932.Q0045"])
    assert "OXI3" in names and not {"854598", "P00401", "7.1.1.9"} & set(names)


def test_pubchem_keeps_names_and_turns_registry_numbers_into_xrefs(tmp_path):
    synonyms = ["aspirin", "50-78-2", "CHEBI:15365", "ZINC53", "SB203580", "Ecotrin"]
    path = write(tmp_path / "CID-Synonym", "".join(f"2244\t{text}\n" for text in synonyms))
    aspirin = entities_of(source(path, max_synonyms=2))["CID:2244"]
    assert (texts(aspirin), aspirin.xrefs) == (
        ["aspirin", "SB203580"],
        ["CAS:50-78-2", "CHEBI:15365"],
    )


@pytest.fixture
def taxdump(tmp_path):
    def dump(*rows):
        return "".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows)

    names = dump(
        (1, "root", "", "scientific name"),
        (10, "Cancer", "", "scientific name"),
        (11, "Cancer pagurus Linnaeus, 1758", "", "authority"),
        (11, "edible crab", "", "genbank common name"),
        (11, "Cancer pagurus", "", "scientific name"),
        (20, "Mus musculus", "", "scientific name"),
    )
    nodes = dump((1, 1, "no rank"), (10, 1, "genus"), (11, 10, "species"), (20, 1, "species"))
    write(tmp_path / "dump/nodes.dmp", nodes)
    return write(tmp_path / "dump/names.dmp", names).parent


def test_a_taxdump_as_a_file_a_folder_or_an_archive(taxdump, tmp_path):
    with tarfile.open(tmp_path / "taxdump.tar.gz", "w:gz") as archive:
        archive.add(taxdump, "../outside")
    with zipfile.ZipFile(tmp_path / "taxdmp.zip", "w") as archive:
        for path in taxdump.iterdir():
            archive.write(path, path.name)
    for path in (taxdump, taxdump / "names.dmp", *tmp_path.glob("taxd*")):
        [crab] = entities_of(source(path, ranks=["species"], roots=[10])).values()
        assert (crab.name, texts(crab)) == ("Cancer pagurus", ["edible crab", "Cancer pagurus"])


def test_a_genus_that_spells_a_word_needs_its_capital(taxdump):
    entities = entities_of(source(taxdump, exclude_roots=[11]))
    assert list(entities) == ["NCBITaxon:10", "NCBITaxon:20"]
    assert entities["NCBITaxon:10"].names[0].rules == NameRule.EXACT_CASE


@pytest.mark.parametrize("key", ["roots", "exclude_roots"])
def test_an_unknown_taxon_as_a_root_is_an_error(taxdump, key):
    with pytest.raises(InputError, match="has no taxon 99, which is named as a root"):
        entities_of(source(taxdump, **{key: [10, 99]}))


def test_ranks_need_the_nodes(taxdump):
    (taxdump / "nodes.dmp").unlink()
    with pytest.raises(InputError, match="need nodes"):
        entities_of(source(taxdump, ranks=["species"]))


def test_real_nodes_choose_a_rank(start_of):
    start_of("ncbi_nodes_2013.dmp")
    entities = entities_of(source(start_of("ncbi_names_2013.dmp"), ranks=["species"]))
    assert "NCBITaxon:7" in entities and "NCBITaxon:6" not in entities
