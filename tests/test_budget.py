import json
import tracemalloc
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba import budget
from mamba.batching import Framing, batches
from mamba.budget import Charge, Scope, encoded, hold, json_cost
from mamba.server import form_fields, forms
from tests.accounts import counting


def test_a_scope_gives_back_what_was_held_in_it_once():
    with counting() as account:
        hold("a", 1)
        with Scope():
            hold("b", 10)
            outliving = Charge("c", 100)
        outliving.resize(0)
    assert (account.used, account.peak) == (1, 111)


@pytest.mark.parametrize(
    "item",
    [
        "[]",
        "{}",
        '{"a":0}',
        '"ab"',
        "1e3",
        '"\\\\\\\\"',
        '"\\""',
        '["\\\\",[],[]]',
        '"\\ud83d\\ude00"',
    ],
)
def test_the_cost_of_json_covers_what_parsing_takes(item):
    data = f"[{','.join([item] * 100_000)}]".encode()
    tracemalloc.start()
    json.loads(data)
    taken = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert taken <= json_cost(data)


@pytest.mark.parametrize("shift", range(6))
def test_marks_in_a_json_string_cost_as_text_does(shift):
    data = json.dumps({"text": " " * shift + '[\\",' * 300_000}).encode()
    assert json_cost(data) < 1.01 * len(data)


@pytest.mark.parametrize("shift", range(4))
def test_a_wide_escape_counts_where_two_pieces_meet(shift):
    data = b'"%b\\ud83d\\ude00"' % (b"a" * (budget._PIECE - 1 - shift))
    assert json_cost(data) >= 4 * len(data)


@pytest.mark.parametrize("charset", ["utf-8", "utf-16", "ascii"])
def test_pieces_are_encoded_as_their_whole_is(charset, monkeypatch):
    monkeypatch.setattr(budget, "_PIECE", 4)
    pieces = ["TNF-α", "", "😀" * 9, "x"]
    whole = "".join(pieces).encode(charset, "xmlcharrefreplace")
    assert encoded(pieces, charset, "xmlcharrefreplace") == whole


@given(st.lists(st.sampled_from([*"%=+&_ \r\n4a", "%41", "%C3%a9", "%3D", "%0A"])).map("".join))
def test_a_form_is_decoded_as_urllib_would(value):
    data = f"text={value}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forms, "_PIECE", 5)
        patch.setattr(forms, "_UNCHARGED", 12)
        found = form_fields(data.encode(), "latin-1", "strict", 1000)
    assert found == parse_qsl(data, keep_blank_values=True, encoding="latin-1")


def test_batches_end_by_weight_or_by_length():
    assert list(batches([1, 5, 1, 1, 1, 1], int, 4, most=3)) == [[1, 5], [1, 1, 1], [1]]


@pytest.mark.parametrize("count", range(3))
def test_framing_joins_parts(count):
    framing, parts = Framing(b"[[", b",", b"]"), [b"x"] * count
    whole = b"".join(framing.around(parts))
    assert whole == b"[[" + b",".join(parts) + b"]"
    assert len(whole) == framing.size(count) + count
