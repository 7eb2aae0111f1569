import gzip
import json

import pytest
from click.testing import CliRunner

from mamba.cli import main
from mamba.dictionary.compiler import compile_records
from mamba.dictionary.records import Name, NamedEntity

# Document 1 is in the development part, and document 6 is held out.
GOLD = """\
1|t|Severe asthma and gout
1|a|Cystic fibrosis (CF) is no cold. CF, asthma, mumps and TP53.
1\t0\t13\tSevere asthma\tDISEASE\tMESH:D1
1\t18\t22\tgout\tDISEASE\tMESH:D99
1\t23\t38\tCystic fibrosis\tDISEASE\tOMIM:3
1\t40\t42\tCF\tDISEASE\tOMIM:3
1\t56\t58\tCF\tDISEASE\tOMIM:3|MESH:D98
1\t60\t66\tasthma\tDISEASE\t-
1\t68\t73\tmumps\tDISEASE\tMESH:D97
1\t78\t82\tTP53\tGENE\tNCBIGene:7157

6|t|TP53 disease
6|a|
6\t0\t4\tTP53\tGENE\tNCBIGene:7157
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    path = tmp_path_factory.mktemp("evaluate") / "small.mdx"
    terms = [
        ("MESH:D1", "DISEASE", "asthma", []),
        ("MESH:D2", "DISEASE", "gout", []),
        ("MESH:D3", "DISEASE", "cystic fibrosis", ["OMIM:3"]),
        ("MESH:D4", "DISEASE", "cold", []),
        ("MESH:D5", "DISEASE", "TP53 disease", []),
        ("NCBIGene:7157", "GENE", "TP53", []),
    ]
    compile_records([NamedEntity(*term[:3], [Name(term[2])], term[3]) for term in terms], path)
    return path


@pytest.fixture
def run(index, tmp_path):
    def run(*options, gold=GOLD):
        path = tmp_path / "gold.pubtator.gz"
        path.write_bytes(gzip.compress(gold.encode()))
        arguments = ["evaluate", str(path), "--dictionary", str(index), *map(str, options)]
        return CliRunner().invoke(main, arguments)

    return run


def scores(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["types"]


def counts(score):
    return score["correct"], score["found"], score["recalled"], score["gold"]


def test_the_three_measures(run):
    disease = scores(run("--json", "--part", "development"))["DISEASE"]
    assert counts(disease["exact_span"]) == (5, 7, 5, 7)
    # The second asthma has no gold id; cystic fibrosis agrees through its cross-reference.
    assert counts(disease["overlap_with_id"]) == (4, 6, 4, 6)
    assert counts(disease["document_ids"]) == (2, 4, 2, 5)
    ids = disease["document_ids"]
    assert (ids["precision"], ids["recall"], ids["f1"]) == pytest.approx((0.5, 0.4, 4 / 9))


def test_mistakes_are_listed(run):
    disease = scores(run("--json", "--part", "development"))["DISEASE"]
    texts = {k: [e["text"] for e in disease[k]] for k in ("false_hits", "misses", "wrong_ids")}
    assert texts == {
        "false_hits": ["asthma", "cold"],
        "misses": ["Severe asthma", "mumps"],
        "wrong_ids": ["gout"],
    }


def test_the_table(run):
    lines = [line.split() for line in run("--types", "disease", "--top", 1).output.splitlines()]
    assert ["Exact", "span", "62.5", "71.4", "66.7", "8", "7"] in lines
    assert lines[lines.index(["Commonest", "misses"]) + 1] == ["1", "Severe", "asthma"]
    assert not any("GENE" in line for line in lines)


def test_the_held_out_part(run):
    assert list(scores(run("--json", "--part", "held-out"))) == ["GENE"]


def test_together_a_longer_name_of_another_type_wins(run):
    assert scores(run("--json"))["GENE"]["exact_span"]["recall"] == 1
    assert scores(run("--json", "--together"))["GENE"]["exact_span"]["recall"] == 0.5


def test_only_the_first_id_counts_and_all_types_compete_for_it(run, tmp_path):
    assert counts(scores(run("--json"))["GENE"]["first_id"]) == (1, 1, 1, 2)
    entities = [NamedEntity(f"X:{n}", "GENE", "ABC1", [Name("ABC1")]) for n in (1, 2)]
    compile_records(entities, tmp_path / "own.mdx")
    gold = "1|t|ABC1 ABC1\n1\t0\t4\tABC1\tGENE\tX:1\n1\t5\t9\tABC1\tGENE\tX:2\n"
    gene = scores(run("--json", "--dictionary", tmp_path / "own.mdx", gold=gold))["GENE"]
    assert counts(gene["overlap_with_id"]) == (2, 2, 2, 2)
    assert counts(gene["first_id"]) == (1, 2, 1, 2)


def test_the_abbreviation_switch(run):
    assert scores(run("--json", "--no-abbreviations"))["DISEASE"]["exact_span"]["correct"] == 3


def test_pubtators_own_spellings_of_types_and_ids(run):
    gold = GOLD.replace("DISEASE\tMESH:", "Disease\t").replace("GENE\tNCBIGene:", "Gene\t")
    assert scores(run("--json", gold=gold)) == scores(run("--json"))


def test_a_dictionarys_own_types_are_recognised_in_the_gold(run, tmp_path):
    terms = [("1", "CELL_LINE", "HeLa"), ("2", "SPECIES", "mouse")]
    compile_records([NamedEntity(*term, [Name(term[2])]) for term in terms], tmp_path / "own.mdx")
    gold = "1|t|HeLa mouse\n1\t0\t4\tHeLa\tCellLine\t1\n1\t5\t10\tmouse\tSpecies\t2\n"
    found = scores(run("--json", "--dictionary", tmp_path / "own.mdx", gold=gold))
    assert {name: counts(score["overlap_with_id"]) for name, score in found.items()} == {
        "CELL_LINE": (1, 1, 1, 1),
        "SPECIES": (1, 1, 1, 1),
    }


def test_gold_without_ids_has_no_id_scores(run):
    gene = scores(run("--json", gold="1|t|TP53\n1|a|\n1\t0\t4\tTP53\tGENE\t-\n"))["GENE"]
    assert gene["exact_span"]["f1"] == 1
    assert "overlap_with_id" not in gene


def test_json_goes_to_a_file(run, tmp_path):
    assert run("-o", tmp_path / "scores.json").output == ""
    assert json.loads((tmp_path / "scores.json").read_text())["types"] == scores(run("--json"))


def test_unusable_rows_and_types_get_a_warning(run):
    result = run("--json", gold=GOLD + "6\t1\t3\tTP53\tGENE\t-\n6\t0\t4\tTP53\tCellLine\t-\n")
    assert "line 15" in result.stderr
    assert "no type CELLLINE" in result.stderr
    assert scores(result) == scores(run("--json"))


@pytest.mark.parametrize(
    ("options", "gold", "cause"),
    [
        ((), "", "no PubTator annotations"),
        ((), "1|t|No annotations\n", "no PubTator annotations"),
        ((), "name,id,type\n" * 500, "no PubTator annotations"),
        ((), "1|t|HeLa\n1\t0\t4\tHeLa\tCellLine\t-\n", "none of the dictionary's"),
        (("--types", "GNE"), GOLD, "GNE"),
        (("--types", "ORGANISM"), "1|t|rat\n1\t0\t3\trat\tSpecies\n", "dictionary has no ORGANISM"),
        (("--types", "DISEASE", "--part", "held-out"), GOLD, "the gold has no DISEASE"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_one_line(run, options, gold, cause):
    result = run(*options, gold=gold)
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    assert cause in line


def test_unlabelled_text_gives_the_commonest_pairs_with_their_sentences(index, tmp_path):
    path = tmp_path / "texts.tsv"
    path.write_text("1\tA title\tIt is gout. No asthma here. TP53 fell.\n2\tMore\tSevere asthma.\n")
    arguments = ["evaluate", str(path), "--unlabelled", "--dictionary", str(index), "--top", "1"]
    found = scores(CliRunner().invoke(main, [*arguments, "--json"]))
    assert (found["DISEASE"]["mentions"], found["DISEASE"]["distinct_pairs"]) == (3, 2)
    (pair,) = found["DISEASE"]["pairs"]
    assert (pair["text"], pair["id"], pair["count"]) == ("asthma", "MESH:D1", 2)
    assert pair["samples"][0] == "No [asthma] here."
    assert pair["samples"][1].endswith("Severe [asthma].")
    lines = CliRunner().invoke(main, [*arguments, "--samples", "1"]).output.splitlines()
    assert "DISEASE: 3 mentions, 67% of them in these 1 pairs" in lines
    assert [line.strip() for line in lines if "[" in line][1:] == ["[TP53] fell."]
