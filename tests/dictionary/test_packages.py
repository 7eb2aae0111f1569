"""The parts of the starter's recipe that need no package index."""

import bz2
import hashlib
import pickle
import zipfile

import pytest

from mamba.errors import MambaError
from mamba.tagger import TYPES, NameRule
from tools.starter.drafts import DEFINED, DRUG_CLASS, FAMILY, Draft, Rank
from tools.starter.gene_names import add_name, drop_family_names, usual_spellings
from tools.starter.mesh import natural_order
from tools.starter.pinned import Packages, Pin
from tools.starter.reading import entry_terms
from tools.starter.rivals import yield_to_rivals
from tools.starter.settling import settle


def rules_of(draft):
    return {name.text: name.rules for _, name in draft.names.values()}


def drafted(identifier, type_name, rank, *names, **fields):
    draft = Draft(identifier, type_name, names[0], **fields)
    draft.add_all(names, rank)
    return draft


class TestFetching:
    @pytest.fixture
    def wheel(self, tmp_path, monkeypatch):
        """A wheel in the only place where pip may look."""
        path = tmp_path / "wheels" / "words-1.0-py3-none-any.whl"
        path.parent.mkdir()
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("words/2023.txt", "old")
            archive.writestr("words/2024.txt", "new")
            archive.writestr("words-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
            metadata = "Metadata-Version: 2.1\nName: words\nVersion: 1.0\n"
            archive.writestr("words-1.0.dist-info/METADATA", metadata)
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
        monkeypatch.setenv("PIP_FIND_LINKS", str(path.parent))
        return path

    def packages(self, folder, sha256, version="1.0"):
        return Packages({"words": Pin("pip", version, sha256, "MIT", [])}, folder / "cache")

    def test_a_package_is_downloaded_once(self, tmp_path, wheel):
        packages = self.packages(tmp_path, hashlib.sha256(wheel.read_bytes()).hexdigest())
        assert packages.path("words", "words/*.txt").read_text() == "new"
        wheel.unlink()
        assert packages.path("words", "words/2023.txt").read_text() == "old"

    @pytest.mark.parametrize(("version", "cause"), [("1.0", "checksum"), ("2.0", "failed")])
    def test_anything_but_the_pinned_file_is_refused(self, tmp_path, wheel, version, cause):
        with pytest.raises(MambaError, match=cause):
            self.packages(tmp_path, "0" * 64, version).path("words", "words/*.txt")
        assert list((tmp_path / "cache").iterdir()) == []


def test_a_pickle_is_read_as_data_only(tmp_path):
    path = tmp_path / "names.pkl.bz2"
    path.write_bytes(bz2.compress(pickle.dumps({"drug_variant_to_canonical": {"b": ["a"]}})))
    assert entry_terms(path, "drug") == {"a": ["b"]}
    path.write_bytes(bz2.compress(pickle.dumps(print)))
    with pytest.raises(pickle.UnpicklingError, match="code"):
        entry_terms(path, "drug")


def test_mesh_terms_are_put_in_natural_order():
    assert list(natural_order(["Anemia, Hemolytic, Congenital", "Diabetes Mellitus, Type 2"])) == [
        "Congenital Hemolytic Anemia",
        "Diabetes Mellitus Type 2",
        "Type 2 Diabetes Mellitus",
    ]


def test_short_names_are_guarded_more_in_a_secondary_source():
    names = ("gout", "MS", "COPD")
    assert list(rules_of(drafted("X:1", "DISEASE", Rank.SYNONYM, *names)).values()) == [
        NameRule.NONE,
        DEFINED,
        NameRule.EXACT_CASE,
    ]
    assert rules_of(drafted("X:1", "DISEASE", Rank.SECONDARY, *names))["COPD"] == DEFINED


@pytest.mark.parametrize(
    ("name", "rank", "papers", "expected"),
    [
        ("TP53", Rank.LABEL, 0, NameRule.NONE),
        ("Large", Rank.LABEL, 0, DEFINED),
        ("FAK", Rank.SYNONYM, 5, DEFINED),
        ("PDF", Rank.SYNONYM, 500, DEFINED),
        ("VHL", Rank.LABEL, 500, NameRule.EXACT_CASE),
        ("PAST2", Rank.SYNONYM, 500, NameRule.EXACT_CASE),
        ("glycolytic enzyme", Rank.SYNONYM, 500, None),
        ("a peptide", Rank.SYNONYM, 500, None),
        ("16S rRNA", Rank.SECONDARY, 500, None),
        ("II", Rank.SYNONYM, 500, None),
        ("CASE", Rank.SYNONYM, 5, DEFINED),
        ("TRAIL", Rank.SYNONYM, 500, NameRule.EXACT_CASE),
        ("class II", Rank.SYNONYM, 500, None),
        ("cytoplasmic", Rank.SYNONYM, 500, None),
        ("FLJ23569", Rank.SYNONYM, 500, None),
    ],
)
def test_guards_on_gene_names(name, rank, papers, expected):
    gene = Draft("X:1", "GENE", "X1", renown=papers)
    add_name(gene, name, rank)
    assert rules_of(gene).get(name) == expected


def test_usual_spellings_of_symbols():
    assert list(usual_spellings("IL2RB", "interleukin 2 receptor subunit beta")) == ["IL2R-beta"]
    assert list(usual_spellings("MTOR", "mechanistic target of rapamycin kinase")) == []


def test_an_alias_that_names_a_family_is_dropped():
    genes = [drafted(f"X:{n}", "GENE", Rank.LABEL, f"box RNA helicase {n}") for n in range(8)]
    genes[0].add_all(["RNA helicase", "vasa homolog"], Rank.SYNONYM)
    drop_family_names(genes)
    assert list(rules_of(genes[0])) == ["box RNA helicase 0", "vasa homolog"]


def test_a_shared_name_goes_to_its_surest_owner_in_each_organism():
    drafts = [
        drafted("X:1", "GENE", Rank.SYNONYM, "shared", organism=1, renown=900),
        drafted("X:2", "GENE", Rank.LABEL, "shared", organism=1),
        drafted("X:3", "GENE", Rank.SYNONYM, "shared", organism=2, renown=1),
        drafted("X:4", "GENE", Rank.SYNONYM, "shared", organism=2, renown=2),
    ]
    assert [c.id for c in settle(drafts) if not c.names[0].rules] == ["X:2", "X:4"]


def test_a_gene_gives_up_the_names_of_its_disease():
    gene = drafted("X:1", "GENE", Rank.SYNONYM, "MSH2", "Lynch syndrome", "HNPCC")
    disease = drafted("X:2", "DISEASE", Rank.LABEL, "Lynch syndrome", "HNPCC")
    yield_to_rivals(
        dict.fromkeys((*TYPES, FAMILY, DRUG_CLASS), ()) | {"GENE": [gene], "DISEASE": [disease]}
    )
    assert rules_of(gene) == {"MSH2": NameRule.EXACT_CASE, "HNPCC": DEFINED}
