"""GetMentions, which gives other origins the answer of /v1/annotate."""


def mentions(server, document):
    return server.post("/GetMentions", data={"document": document}).json()


def test_the_annotations_are_those_of_the_api(server):
    text = "😀 DMD<sup>1</sup> and Abca1 in M&eacute;ni&egrave;re disease, with <i>aspirin</i>"
    found = mentions(server, text)["annotations"]
    assert found == server.post("/v1/annotate", json={"text": text}).json()["annotations"]
    assert {"DMD", "M&eacute;ni&egrave;re disease", "aspirin"} <= {each["text"] for each in found}


def test_each_id_has_its_name_and_so_has_the_organism_of_a_gene(server):
    assert mentions(server, "OVAL7 in gout")["entities"] == {
        "NCBIGene:373945": {"name": "OVAL7", "organism": "NCBITaxon:9031"},
        "MESH:D006073": {"name": "gout"},
        "NCBITaxon:9031": {"name": "Gallus gallus"},
    }
    assert mentions(server, "") == {"annotations": [], "entities": {}}


def test_it_fetches_nothing(server, site):
    calls = len(site.calls)
    assert server.get("/GetMentions", params={"uri": site.url}).status_code == 400
    assert len(site.calls) == calls
