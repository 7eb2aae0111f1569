"""What the starter's tool learns from annotated corpora."""

import gzip
from itertools import count

import pytest

from mamba.errors import InputError
from mamba.learning.gold import is_held_out
from tools.starter.drafts import DEFINED, Draft, Rank
from tools.starter.groundings import Entities
from tools.starter.learning import learn
from tools.starter.settling import settle
from tools.starter.usage import Corpus, count_usage

CORPORA = {"small": Corpus("Small", "CC0", ["DISEASE"])}


@pytest.fixture
def learned(tmp_path):
    def learned(*documents, held_out=False):
        """Each document is a text with the id that marks all of it, or with none."""
        ids = (str(number) for number in count(1) if is_held_out(str(number)) == held_out)
        gold = "".join(
            f"{key}|t|{text}\n{key}|a|\n"
            + (f"{key}\t0\t{len(text)}\t{text}\tDISEASE\t{meant}\n\n" if meant else "\n")
            for key, (text, meant) in zip(ids, documents, strict=False)
        )
        (tmp_path / "small.pubtator.gz").write_bytes(gzip.compress(gold.encode()))
        drafts = [Draft("MESH:D1", "DISEASE", "Epilepsy"), Draft("MESH:D2", "DISEASE", "Seizures")]
        for draft in drafts:
            draft.add(draft.name, Rank.LABEL)
        drafts[0].add_all(["convulsive attack", "falling down"], Rank.SECONDARY)
        learn(Entities(drafts), count_usage(tmp_path, CORPORA))
        return {(name.text, e.id): name for e in settle(drafts) for name in e.names}

    return learned


def test_a_missing_name_takes_two_documents_and_none_that_is_held_out(learned):
    key, document = ("ictal episode", "MESH:D2"), ("ictal episode", "MESH:D2")
    assert learned(document, document)[key].prior == 11
    assert key not in learned(document)
    assert key not in learned(document, document, held_out=True)


def test_the_usual_meaning_takes_a_loose_synonym_but_no_entitys_own_name(learned):
    names = learned(*[("convulsive attack", "MESH:D2"), ("Epilepsy", "MESH:D2")] * 5)
    assert names["convulsive attack", "MESH:D2"].prior == 11
    assert names["convulsive attack", "MESH:D1"].prior < 5
    assert names["Epilepsy", "MESH:D1"].prior >= 12
    assert ("Epilepsy", "MESH:D2") not in names


def test_a_loose_synonym_that_nobody_marks_needs_a_definition(learned):
    names = learned(*[("falling down", None), ("Epilepsy", None)] * 3)
    assert names["falling down", "MESH:D1"].rules == DEFINED
    assert not names["Epilepsy", "MESH:D1"].rules


def test_a_missing_corpus_is_named(tmp_path):
    with pytest.raises(InputError, match=r"small\.pubtator\.gz is missing"):
        count_usage(tmp_path, CORPORA)
