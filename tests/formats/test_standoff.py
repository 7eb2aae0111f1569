"""brat, CoNLL and PubAnnotation."""

import json
import random
import re

from bioc import brat

from mamba.document import ENTITIES, Document, entity
from mamba.formats import write
from tests.formats.samples import MENTIONS, awkward, layered, written


def test_brat_is_read_by_the_bioc_library(tmp_path):
    write([awkward(), layered()], tmp_path, "brat")
    text, lines = ((tmp_path / name).read_bytes().decode() for name in ("7.txt", "7.ann"))
    entities = brat.loads_ann(lines).entities
    fragments = [[text[i.begin : i.end] for i in sorted(found.locations)] for found in entities]
    assert fragments == [["TP53"], ["breast", "cancer"], ["𝛂-toxin"]]
    assert [found.text for found in entities] == ["TP53", "breast cancer", "𝛂-toxin"]
    assert "N2\tReference T1 NCBIGene:22059\tTP53\n" in lines
    pair, _ = brat.loads_ann((tmp_path / "8.ann").read_text()).relations
    assert (pair.type, pair.arguments) == ("Pair", {"Arg1": "T1", "Arg2": "T2"})
    assert "[entities]\nCHEMICAL\nCue\n" in (tmp_path / "annotation.conf").read_text()


def test_conll_cuts_tokens_at_mentions_and_no_mention_at_a_sentence():
    document = Document.from_sections("1\n", [("title", "hTP53"), ("abstract", "S. Typhi\0. Yes")])
    found = [entity(1, 5, "GENE"), entity(6, 14, "A B"), entity(9, 14, "NESTED")]
    document.add_layer(ENTITIES, found)
    assert written([document], "conll").decode() == (
        "-DOCSTART- -X- O O\n\nh\t0\t1\t1\tO\nTP53\t1\t5\t1\tB-GENE\n\n"
        "S\t6\t7\t1\tB-A_B\n.\t7\t8\t1\tI-A_B\nTyphi\t9\t14\t1\tI-A_B\n.\t15\t16\t1\tO\n\n"
        "Yes\t17\t20\t1\tO\n\n"
    )


def test_conll_has_every_word_and_mark_of_a_long_sentence():
    text = "".join(random.Random(1).choices("ab_1²é\u0301β😀 \xa0-,@", k=5000))
    tokens = re.finditer("[\\w\u0300-\u036f]+|\\S", text)
    lines = written([Document("1", text)], "conll").decode().split("\n")[2:-2]
    assert lines == [f"{token[0]}\t{token.start()}\t{token.end()}\t1\tO" for token in tokens]


def test_spacy_converts_conll_to_the_same_documents():
    from spacy.training.converters import conll_ner_to_docs

    documents = [Document("a b", "In cystic fibrosis. # Yes"), Document("2", "TP53")]
    documents[0].add_layer(ENTITIES, [entity(3, 18, "DISEASE")])
    documents[1].add_layer(ENTITIES, [entity(0, 4, "GENE")])
    converted = conll_ner_to_docs(written(documents, "conll").decode(), no_print=True)
    assert [(doc.text, [(e.text, e.label_) for e in doc.ents]) for doc in converted] == [
        ("In cystic fibrosis . # Yes ", [("cystic fibrosis", "DISEASE")]),
        ("TP53 ", [("TP53", "GENE")]),
    ]


def test_conll_follows_a_layer_of_sentences():
    document = layered()
    assert written([document], "conll").count(b"\n\n") == 3
    document.add_layer("sentences", document.layers["sentences"][:1])
    assert written([document], "conll").count(b"\n\n") == 2


def test_pubannotation():
    first, second = json.loads(written([awkward("PMC7"), layered()], "pubannotation"))
    assert (first["sourcedb"], first["sourceid"], second["sourcedb"]) == ("PMC", "7", "PubMed")
    spans = [found["span"] for found in first["denotations"]]
    assert [first["text"][span["begin"] : span["end"]] for span in spans] == MENTIONS
    assert [d["obj"] for d in first["denotations"]] == ["NCBIGene:7157", "MESH:D001943", "CHEMICAL"]
    assert {"id": "A4", "subj": "T1", "pred": "identifier", "obj": "NCBIGene:22059"} in first[
        "attributes"
    ]
    assert second["relations"][0] == {"id": "R1", "subj": "T1", "pred": "Pair", "obj": "T2"}
