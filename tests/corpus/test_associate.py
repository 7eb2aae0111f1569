import csv
import io

import pytest

from tests.corpus.test_resume import held_run
from tests.pipeline.samples import TagCommand
from tests.tagger.family_tree import write_tree

CORPUS = (
    "1\tAspirin after infarction\tAspirin and ibuprofen were given. Infarction was rarer.\n"
    "2\tSalbutamol in asthma\tNobody had heart disease.\n"
    "3\tA trial\tWe saw heart disease, and much later, after years, gave aspirin.\n"
    "4\tInsulin\tTrp53 in asthma. TP53 in asthma.\n"
)
DRUGS = "--between", "chemical", "DISEASE"


@pytest.fixture
def associate(tmp_path):
    (tmp_path / "corpus.tsv").write_text(CORPUS)
    return TagCommand(tmp_path, write_tree(tmp_path / "tree.mdx"), "associate")


def table(text, delimiter="\t"):
    rows = csv.DictReader(io.StringIO(text), delimiter=delimiter)
    return {(row["first_id"], row["second_id"]): row for row in rows}


def score(pair, first, second, total):
    return f"{pair**0.6 * (pair * total / first / second) ** 0.4:f}"


def test_rows_are_scored_ranked_and_backed_by_a_sentence(associate):
    rows = table(associate("corpus.tsv", *DRUGS))
    # Sums: 3.2 for a shared sentence, 3 for a paragraph and 1 for a document; 14.6 in all.
    assert rows["C:aspirin", "D:mi"] == {
        "first_id": "C:aspirin",
        "first_name": "aspirin",
        "second_id": "D:mi",
        "second_name": "infarction",
        "documents": "1",
        "sentences": "1",
        "score": score(3.2, 6.4, 6.2, 14.6),
        "evidence_document": "1",
        "evidence": "Aspirin after infarction",
    }
    apart = rows["C:ibuprofen", "D:mi"]
    assert (apart["score"], apart["evidence"]) == (score(3, 3, 6.2, 14.6), "")
    scores = [float(row["score"]) for row in rows.values()]
    assert (len(scores), scores) == (6, sorted(scores, reverse=True))


def test_with_gathers_a_branch_and_scores_against_the_whole_corpus(associate, tmp_path):
    options = "--with", "D:cardio", "--evidence", "said.csv", "-o", "out.csv"
    associate("corpus.tsv", *DRUGS, *options)
    rows = table((tmp_path / "out.csv").read_text(), ",")
    assert list(rows) == [(f"C:{it}", "D:cardio") for it in ("aspirin", "ibuprofen", "salbutamol")]
    best = rows["C:aspirin", "D:cardio"]
    assert (best["documents"], best["sentences"]) == ("2", "2")
    assert (best["score"], best["evidence_document"]) == (score(6.4, 6.4, 10.4, 14.6), "1")
    said = list(csv.DictReader((tmp_path / "said.csv").open()))
    assert [(row["document"], row["sentence"][:7]) for row in said] == [
        ("1", "Aspirin"),
        ("3", "We saw "),
    ]


def test_rolling_up_counts_a_document_once(associate):
    rows = table(associate("corpus.tsv", *DRUGS, "--roll-up", "--min-documents", 2))
    assert {pair: row["documents"] for pair, row in rows.items()} == {
        (drug, disease): "2"
        for drug in ("C:aspirin", "C:nsaid")
        for disease in ("D:heart", "D:cardio")
    }


def test_orthologs_merge(associate):
    genes = "corpus.tsv", "--between", "GENE", "DISEASE"
    assert ("G:mouse", "D:asthma") in table(associate(*genes))
    rows = table(associate(*genes, "--merge-orthologs"))
    assert ("G:mouse", "D:asthma") not in rows
    assert rows["G:human", "D:asthma"]["sentences"] == "2"


def test_one_type_gives_each_pair_once_with_the_wanted_one_second(associate):
    same = "corpus.tsv", "--between", "CHEMICAL", "CHEMICAL"
    assert list(table(associate(*same))) == [("C:aspirin", "C:ibuprofen")]
    assert list(table(associate(*same, "--with", "C:aspirin"))) == [("C:ibuprofen", "C:aspirin")]


def test_two_meanings_of_one_mention_are_no_pair(associate):
    rows = table(associate("corpus.tsv", "--between", "CHEMICAL", "GENE", "--no-context"))
    assert set(rows) == {("C:insulin", "G:mouse"), ("C:insulin", "G:human")}


def test_a_sentence_stays_text_in_a_spreadsheet(associate):
    [row] = table(associate(*DRUGS, stdin="=1+1 aspirin\tin\nasthma")).values()
    assert row["evidence"] == "'=1+1 aspirin in asthma"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--with", "C:aspirin"), "speaks of the second type, DISEASE"),
        (("--with", "cardio"), "no entity has the id"),
        (("--types", "GENE,DISEASE"), "leaves out CHEMICAL"),
        (("-o", "out.xlsx"), ".tsv or .csv"),
        (("--evidence", "corpus.tsv"), "the run uses corpus.tsv"),
    ],
)
def test_a_mistake_is_named_before_the_run(associate, tmp_path, arguments, cause):
    assert cause in associate.refusal("corpus.tsv", *DRUGS, *arguments)
    assert (tmp_path / "corpus.tsv").read_text() == CORPUS


@pytest.fixture
def many(tmp_path):
    drugs, diseases = ("aspirin", "ibuprofen", "insulin"), ("asthma", "infarction")
    filler = "Nothing happened. " * 60
    rows = (f"{n}\t{drugs[n % 3]} in {diseases[n % 2]}\t{filler}\n" for n in range(400))
    (tmp_path / "many.tsv").write_text("".join(rows))
    return "many.tsv", *DRUGS, "--with", "D:cardio"


def test_a_killed_run_resumes_to_the_same_table(associate, tmp_path, many):
    command = *many, "--pipeline", "p.yaml", "-o", "out.tsv", "--threads", 2
    with held_run(associate, *command):
        pass
    assert "had other options" in associate.refusal(*command, "--roll-up")
    assert "Resuming after" in associate.run(*command).stderr
    assert (tmp_path / "out.tsv").read_text() == associate(*many)


def test_dask_gives_the_same_table(associate, tmp_path, many):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path / "dask",
    ) as cluster:
        spread = associate(*many, "--scheduler", cluster.scheduler_address)
    assert spread == associate(*many)
    assert len(table(spread)) == 3
