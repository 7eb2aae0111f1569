import pytest

spacy = pytest.importorskip("spacy")


def test_matches_become_entities_and_spans_and_survive_saving(index, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "BRAND", "pattern": "Aspirin"}])
    nlp.add_pipe("mamba_ner", config={"dictionary": str(index), "overlaps": True})
    nlp.to_disk(tmp_path / "model")
    doc = spacy.load(tmp_path / "model")("𝛼 Aspirin, TP53+ breast cancer")

    assert [(span.text, span.label_, span.kb_id_) for span in doc.ents] == [
        ("Aspirin", "BRAND", ""),
        ("TP53", "GENE", "G:1"),
        ("breast cancer", "DISEASE", "D:2"),
    ]
    names = [span.id_ for span in doc.spans["mamba_ner"]]
    assert names == ["aspirin", "TP53", "breast cancer", "breast", "cancer"]
