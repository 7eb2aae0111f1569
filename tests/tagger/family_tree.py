"""A small dictionary with a hierarchy."""

from mamba.tagger import IndexWriter

# Id, type, name and parents.
ENTITIES = [
    ("D:heart", "DISEASE", "heart disease", ["D:cardio"]),
    ("D:mi", "DISEASE", "infarction", ["D:heart", "D:vessel"]),
    ("D:vessel", "DISEASE", "vasculopathy", ["D:cardio"]),
    ("D:asthma", "DISEASE", "asthma", []),
    ("C:aspirin", "CHEMICAL", "aspirin", ["C:nsaid"]),
    ("C:ibuprofen", "CHEMICAL", "ibuprofen", ["C:nsaid"]),
    ("C:salbutamol", "CHEMICAL", "salbutamol", []),
    ("C:insulin", "CHEMICAL", "insulin", []),
    ("G:insulin", "GENE", "insulin", []),
    ("G:human", "GENE", "TP53", []),
    ("G:mouse", "GENE", "Trp53", []),
]


def write_tree(path):
    with IndexWriter(path) as writer:
        for id, type, name, parents in ENTITIES:
            writer.add_name(writer.add_entity(id, type, name, [f"X{id}"]), name)
            writer.relations.add_parents(id, parents)
        writer.add_heading("D:cardio", "DISEASE", "Cardiovascular")
        writer.add_heading("C:nsaid", "DRUG_CLASS", "NSAIDs")
        writer.add_heading("D:mi", "DISEASE", "a second account")
        writer.relations.add_ortholog("G:mouse", "G:human")
    return path
