"""A small dictionary for the tests of the `api` plugin's own routes."""

from mamba.tagger import IndexWriter

ENTITIES = [
    ("NCBIGene:7157", "GENE", "TP53", ("HGNC:11998",), 9606),
    ("MESH:D001249", "DISEASE", "asthma", ("DOID:2841",), 0),
    ("MESH:D008175", "DISEASE", "lung cancer", (), 0),
    ("UBERON:0002048", "TISSUE_AND_ORGAN", "lung", (), 0),
    ("MESH:D003550", "DISEASE", "cystic fibrosis", (), 0),
]


def write_index(path, entities=ENTITIES):
    with IndexWriter(path) as writer:
        for id, type, name, xrefs, organism in entities:
            writer.add_name(writer.add_entity(id, type, name, xrefs, organism), name)
        writer.block("asthma", "no-asthma")
    return path
