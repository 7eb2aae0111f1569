"""Each reader keeps its hierarchy, through merging and recompiling."""

from tests.dictionary.building import built, jensenlab_folder, source, write

OBO = """format-version: 1.2

[Term]
id: MONDO:1
name: heart disorder

[Term]
id: MONDO:2
name: ischaemia
is_a: MONDO:1 ! heart disorder

[Term]
id: MONDO:3
name: infarction
xref: MESH:D3
is_a: MONDO:2 {source="x"}

[Term]
id: MONDO:4
name: silent infarction
relationship: part_of MONDO:3
relationship: treats MONDO:9

[Term]
id: MONDO:9
name: asthma
"""


def above(tagger, id):
    return [entity.id for entity in tagger.ancestors(id)]


def test_edges_survive_merging_and_recompiling(tmp_path):
    table = write(tmp_path / "t.csv", "name,id,type\nheart attack,MESH:D3,DISEASE\n")
    tagger = built(tmp_path, source(table), source(write(tmp_path / "m.obo", OBO)))
    again = built(tmp_path, source(tagger.index.path), name="again.mdx")
    for each in tagger, again:
        assert above(each, "MONDO:4") == ["MESH:D3", "MONDO:2", "MONDO:1"]


def test_a_table_has_parents_which_may_be_another_sources(tmp_path):
    rows = (
        'name,id,type,Parents\nmine,MY:1,DISEASE,"MY:2, MONDO:9"\nours,MY:2,DISEASE,MY:1|MONDO:1\n'
    )
    base = built(tmp_path, source(write(tmp_path / "m.obo", OBO)), name="base.mdx")
    tagger = built(tmp_path, source(base.index.path), source(write(tmp_path / "t.csv", rows)))
    assert sorted(above(tagger, "MY:1")) == ["MONDO:1", "MONDO:9", "MY:2"]


def test_a_taxonomy_is_joined_over_the_ranks_left_out(tmp_path):
    taxa = [(1, 1, "no rank"), (2, 1, "domain"), (3, 2, "family"), (4, 3, "species")]
    write(tmp_path / "d/nodes.dmp", "".join(f"{a}\t|\t{b}\t|\t{c}\t|\n" for a, b, c in taxa))
    names = (f"{taxon}\t|\tAlpha beta{taxon}\t|\t\t|\tscientific name\t|\n" for taxon, *_ in taxa)
    write(tmp_path / "d/names.dmp", "".join(names))
    tagger = built(tmp_path, source(tmp_path / "d", ranks=["domain", "species"]))
    assert above(tagger, "NCBITaxon:4") == ["NCBITaxon:2"]


def test_jensenlab_groups_are_parents(tmp_path):
    folder = jensenlab_folder(
        tmp_path / "j",
        entities="1\t-26\tDOID:1\n2\t-26\tDOID:2\n",
        names="1\tcancer\n2\tlung cancer\n",
        groups="2\t1\n",
    )
    tagger = built(tmp_path, source(folder))
    assert above(tagger, "DOID:2") == ["DOID:1"]
    assert [entity.id for entity in tagger.descendants("DOID:1")] == ["DOID:2"]


def test_mesh_trees_and_supplementary_records(tmp_path):
    def descriptor(id, place):
        return (
            f"<DescriptorRecord><DescriptorUI>{id}</DescriptorUI>"
            f"<DescriptorName><String>name {id}</String></DescriptorName>"
            f"<TreeNumberList><TreeNumber>{place}</TreeNumber></TreeNumberList></DescriptorRecord>"
        )

    records = descriptor("D2", "C14.280") + descriptor("D1", "C14") + descriptor("D3", "C15")
    main = write(tmp_path / "desc.xml", f"<DescriptorRecordSet>{records}</DescriptorRecordSet>")
    supplement = write(
        tmp_path / "supp.xml",
        '<SupplementalRecordSet><SupplementalRecord SCRClass="3">'
        "<SupplementalRecordUI>C9</SupplementalRecordUI>"
        "<SupplementalRecordName><String>rare</String></SupplementalRecordName>"
        "<HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo>"
        "<DescriptorUI>*D2</DescriptorUI></DescriptorReferredTo></HeadingMappedTo>"
        "</HeadingMappedToList></SupplementalRecord></SupplementalRecordSet>",
    )
    tagger = built(tmp_path, source(supplement), source(main))
    assert above(tagger, "MESH:C9") == ["MESH:D2", "MESH:D1"]
