"""What the tests of the HTTP actions share."""

TOKEN = "a-long-secret"
ADMIN = {"Authorization": f"Bearer {TOKEN}"}

ABC1 = "ABC1\t9606\tENSP00000000001"
GOUT = "gout\t-26\tDOID:0000001"


def rows(server, document=None, types="9606 -1 -26", headers=None, **parameters):
    """The body of a successful GetEntities in TSV."""
    form = {"document": document, "entity_types": types, "format": "tsv", **parameters}
    reply = server.post("/GetEntities", data=form, headers=headers)
    assert reply.status_code == 200, reply.text
    return reply.text
