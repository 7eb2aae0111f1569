"""What a scan charges to the budget."""

import json
import subprocess
import sys
import tracemalloc
from collections import namedtuple

import pytest

from mamba.budget import current_account
from mamba.errors import LimitError
from mamba.tagger import Meanings, _kernel, fold, tokenize
from tests.accounts import Counted, counting
from tests.shared_data import REPOSITORY
from tests.tagger.building import build

TERMS = [("p53", "X:1", "GENE"), ("p53", "X:é", "GENE"), ("Sjögren", "X:2", "DISEASE")]
_MEASURE = """
import re, sys
from mamba.tagger import IndexTagger
from tests.accounts import counting
def size(name):
    return 1024 * int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
tagger, text = IndexTagger(sys.argv[1]), sys.argv[2] * 1_000_000
before = size("VmRSS")
with counting() as account:
    tagger.tag(text)
print(size("VmHWM") - before, account.peak)
"""


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    return build(tmp_path_factory.mktemp("memory") / "x.mdx", TERMS)


def test_a_small_text_pays_nothing(tagger):
    with counting() as account:
        assert len(tagger.tag("p53 is a word. " * 500)) == 500
    assert account.peak == 0


def test_only_the_result_stays_charged_and_only_while_it_lives(tagger):
    with counting() as account:
        matches = tagger.tag("p53 " * 100_000)
        assert account.peak > account.used == 28 * 100_000
        del matches
        assert account.used == 0


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("piece", ["··", "p53 ", "ﷺ", "plain words, "])
def test_the_charge_covers_what_is_taken(tagger, piece):
    command = [sys.executable, "-c", _MEASURE, tagger.index.path, piece]
    taken, charged = map(int, subprocess.check_output(command, cwd=REPOSITORY).split())
    assert taken <= charged < 3 * taken


def test_a_refusal_comes_through_and_leaves_nothing_charged(tagger):
    class Small(Counted):
        def add(self, size, what):
            if self.used + size > 4_000_000:
                raise LimitError(what)
            super().add(size, what)

    token = current_account.set(account := Small())
    try:
        for work in (tagger.tag, tagger.lookup, fold, tokenize):
            with pytest.raises(LimitError):
                work("·" * 1_000_000)
        with pytest.raises(LimitError):
            list(tagger.tag_many(["·" * 1_000_000], threads=2))
        assert account.used == 0 and len(tagger.tag("p53")) == 1
    finally:
        current_account.reset(token)


def test_spans_and_tokens_are_charged_for_what_they_build(tagger):
    matches = tagger.tag("p53 " * 20_000)
    for make in (lambda: matches.spans(Meanings(tuple)), lambda: tokenize(matches.text)):
        with counting() as account:
            tracemalloc.start()
            make()
            taken = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        assert account.used >= taken > 1_000_000


@pytest.mark.parametrize("bounds", [(0, None), (1, 2), (2, 1), (-2, 99), (3, None)])
def test_a_slice_as_json_and_its_characters(tagger, bounds):
    matches = tagger.tag("p53, Sjögren and P53")
    part = matches[slice(*bounds)]
    assert json.loads(matches.to_json(*bounds)) == [m.as_object() | {"ids": [*m.ids]} for m in part]
    strings = (string for m in part for string in (m.text, m.type, m.name, *m.ids))
    assert matches.characters(*bounds) == sum(map(len, strings))


def test_a_field_that_the_kernel_does_not_write_is_noticed():
    with pytest.raises(ImportError, match="other fields"):
        _kernel.read_fields_as_slots(namedtuple("Match", "start end text type ids name more"))
