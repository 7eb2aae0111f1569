"""Documents and shortcuts that the format tests share."""

import io

from mamba.document import ENTITIES, SENTENCES, Annotation, AnnotationType, Document, entity
from mamba.formats import ReadOptions, WriteOptions, read, write


def parse(data, format=None, name="input", on_error=None, **options):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return list(read(stream, format, name=name, options=ReadOptions(**options), on_error=on_error))


def noted(data, format=None, name="input", **options):
    """The ids and texts, and the messages of the warnings."""
    notes, stream = [], io.BytesIO(data.encode() if isinstance(data, str) else data)
    found = read(stream, format, name=name, options=ReadOptions(**options), on_note=notes.append)
    return [(d.id, d.text) for d in found], [note.message for note in notes if note.is_warning]


def texts(data, format=None, **options):
    return [(document.id, document.text) for document in parse(data, format, **options)]


def written(documents, format, **options):
    output = io.BytesIO()
    write(documents, output, format, options=WriteOptions(**options))
    return output.getvalue()


def sections(document):
    return [(section.name, document.covered(section)) for section in document.sections]


MENTIONS = ["TP53", "breast\r\ncancer", "𝛂-toxin"]


def awkward(id_="7"):
    """Astral, control and markup characters come before and inside its mentions."""
    title = '😀 é\x00\x0b <b>&"TP53"'
    abstract = "In\tbreast\r\ncancer \ud800\uffff\u2028. The 𝛂-toxin"
    document = Document.from_sections(id_, [("title", title), ("abstract", abstract)])
    facts = [
        ("GENE", ["NCBIGene:7157", "NCBIGene:22059"], "TP53"),
        ("DISEASE", ["MESH:D001943"], 'Breast, "Neoplasms"'),
        ("CHEMICAL", [], ""),
    ]
    starts = [document.text.index(mention) for mention in MENTIONS]
    entities = [entity(s, s + len(m), *f) for s, m, f in zip(starts, MENTIONS, facts, strict=True)]
    document.add_layer(ENTITIES, entities)
    return document


def layered():
    """It has sentences, a pair, and a user's type with every kind of feature."""
    document = Document("8", "😀 TP53 in asthma. Not so.")
    kinds = {"end": "int", "p": "float", "ok": "bool", "tags": "str[]", "ns": "int[]"}
    document.declare(
        AnnotationType("Pair", {"first": "Entity", "second": "Entity", "score": "float"}),
        AnnotationType("Cue", kinds | {"about": "Entity[]"}),
    )
    gene, disease = document.add_layer(
        ENTITIES, [entity(2, 6, "GENE", ["G:1"], "p53"), entity(10, 16, "DISEASE", ["D:2"])]
    )
    document.add_layer(SENTENCES, [Annotation(0, 17, "Sentence"), Annotation(18, 25, "Sentence")])
    pair = {"first": gene, "second": disease, "score": 0.5}
    document.add_layer("pairs", [Annotation(2, 16, "Pair", pair)])
    cue = {"end": 3, "p": 0.25, "ok": True, "tags": ["a b", "<"], "ns": [1, 2], "about": [disease]}
    document.add_layer("cues", [Annotation(18, 21, "Cue", cue)])
    return document


def translated():
    document = layered()
    document.add_text("de", "😀😀 Asthma").add_layer(ENTITIES, [entity(3, 9, "DISEASE")])
    return document
